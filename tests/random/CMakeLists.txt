brooksim_library(brooksim_random
  SOURCES
    data.cpp
    expressions.cpp
    generator.cpp
    phrase.cpp
    statements.cpp
    trial.cpp
  USES brooksim_runtime)

add_executable(random_kernels main.cpp)
target_link_libraries(random_kernels
  PRIVATE brooksim_random brooksim_interp_kernel brooksim_jit brooksim_gpu)

add_test(NAME random_sim COMMAND random_kernels --engines interp,sim --count 300)
add_test(NAME random_opencl COMMAND random_kernels --engines interp,gpu --device cpu --count 24)
add_test(NAME random_shrinks COMMAND random_kernels --engines interp,exact --max-failures 1)
set_tests_properties(random_shrinks PROPERTIES # A kernel of one to three lines
  PASS_REGULAR_EXPRESSION "differs.*void test[^\n]*\n[^\n]+\n([^\n]+\n)?([^\n]+\n)?}\n\n")
set_tests_properties(random_sim random_opencl PROPERTIES
  TIMEOUT 900 ENVIRONMENT "XDG_CACHE_HOME=${PROJECT_BINARY_DIR}/test-cache")
