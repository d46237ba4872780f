# LLVM is linked statically, which starts about 20 ms sooner. Only its C headers are used.
# Its package takes a version to mean that one alone.
find_package(LLVM REQUIRED CONFIG HINTS /usr/lib/llvm-19)
if(LLVM_VERSION_MAJOR LESS 19)
  message(FATAL_ERROR "${LLVM_DIR} has LLVM ${LLVM_VERSION}. Set LLVM_DIR to one of 19 or newer.")
endif()
llvm_map_components_to_libnames(llvm_libraries
  bitwriter orcjit passes ${LLVM_NATIVE_ARCH}CodeGen)

brooksim_library(brooksim_jit
  SOURCES
    arithmetic.cpp
    body.cpp
    chunks.cpp
    codegen.cpp
    compiler.cpp
    gang.cpp
    ir.cpp
    iteration_space.cpp
    jit_engine.cpp
    launch.cpp
    loads.cpp
    memory.cpp
    object_cache.cpp
    outliner.cpp
    paths.cpp
    phase_loops.cpp
    plan.cpp
    prepared_kernel.cpp
    progression.cpp
    quotients.cpp
    reducer.cpp
    runs.cpp
    scatter_sinks.cpp
    split_blocks.cpp
    statements.cpp
    stores.cpp
    target.cpp
    traits.cpp
    words.cpp
    workers.cpp
  PRIVATE TBB::tbb ${llvm_libraries})
target_include_directories(brooksim_jit SYSTEM PRIVATE ${LLVM_INCLUDE_DIRS})

# A cached object is keyed by its IR and by these files, which make machine code of it.
set(back_end compiler.cpp split_blocks.cpp)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${back_end})
foreach(source IN LISTS back_end)
  file(SHA256 ${CMAKE_CURRENT_SOURCE_DIR}/${source} digest)
  string(APPEND back_end_digest ${digest})
endforeach()
file(CONFIGURE OUTPUT generated/back_end_digest.inc CONTENT "\"${back_end_digest}\"\n")
target_include_directories(brooksim_jit PRIVATE ${CMAKE_CURRENT_BINARY_DIR})
