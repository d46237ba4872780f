brooksim_test(gpu SOURCES gpu_test.cpp USES brooksim_gpu)

add_executable(gpu_bench bench/gpu_bench.cpp)
target_link_libraries(gpu_bench PRIVATE brooksim_gpu)
