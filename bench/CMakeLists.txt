unset(CMAKE_RUNTIME_OUTPUT_DIRECTORY) # bin/ is for the products

add_subdirectory(peers)

add_executable(bench
  applications.cpp
  bandwidth.cpp
  card.cpp
  classics.cpp
  compile_time.cpp
  host_loops.cpp
  hosts.cpp
  il.cpp
  kernels.cpp
  main.cpp
  overheads.cpp
  peer.cpp
  profile.cpp
  programs.cpp
  sanitizer.cpp
  scaling.cpp)
target_link_libraries(bench PRIVATE amd_shaders simulator TBB::tbb)
target_compile_definitions(bench PRIVATE
  BENCH_FOLDER="${CMAKE_CURRENT_SOURCE_DIR}" BROOKSIM_COMMAND="$<TARGET_FILE:brooksim>")
add_dependencies(bench bench_peers brooksim)

add_executable(gpu_bench gpu/gpu_bench.cpp)
target_link_libraries(gpu_bench PRIVATE simulator)

add_test(NAME bench COMMAND bench --check)
set_tests_properties(bench PROPERTIES
  TIMEOUT 900 ENVIRONMENT "XDG_CACHE_HOME=${PROJECT_BINARY_DIR}/test-cache")
