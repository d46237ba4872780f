# What the random kernels and the benchmark need to run the output of AMD's compiler.
add_library(amd_shaders STATIC card_stream.cpp compiler.cpp shader_kernel.cpp)
target_link_libraries(amd_shaders PUBLIC simulator)
