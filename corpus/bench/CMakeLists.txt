unset(CMAKE_RUNTIME_OUTPUT_DIRECTORY) # bin/ is for the products

# The C++ side gets the flags that its users would give it, and none of our conventions.
add_library(bench_native STATIC native.cpp)
target_include_directories(bench_native PRIVATE ${PROJECT_SOURCE_DIR})
target_compile_options(bench_native PRIVATE -O3 -march=native -ffp-contract=fast)
target_link_libraries(bench_native PUBLIC TBB::tbb)

add_executable(bench
  host_loops.cpp
  hosts.cpp
  kernels.cpp
  main.cpp
  overheads.cpp
  programs.cpp
  sanitizer.cpp
  scaling.cpp)
target_link_libraries(bench PRIVATE bench_native brooksim_gpu brooksim_sdk)
target_compile_definitions(bench PRIVATE
  BENCH_FOLDER="${CMAKE_CURRENT_SOURCE_DIR}" BROOKSIM_COMMAND="$<TARGET_FILE:brooksim>")
add_dependencies(bench brooksim)

add_test(NAME bench COMMAND bench --check)
set_tests_properties(bench PROPERTIES
  TIMEOUT 900 ENVIRONMENT "XDG_CACHE_HOME=${PROJECT_BINARY_DIR}/test-cache")
