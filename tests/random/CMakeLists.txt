add_library(random_cases STATIC
  call.cpp
  census.cpp
  comparison.cpp
  data.cpp
  expressions.cpp
  generator.cpp
  idioms.cpp
  oracle.cpp
  phrase.cpp
  plan.cpp
  round_trip.cpp
  scope.cpp
  statements.cpp
  trial.cpp)
target_link_libraries(random_cases PUBLIC amd_shaders)

add_executable(random_kernels main.cpp)
target_link_libraries(random_kernels PRIVATE random_cases CLI11::CLI11)

add_executable(corpus_il corpus_il.cpp ../corpus/expectation.cpp)
target_link_libraries(corpus_il PRIVATE random_cases)

add_test(NAME random_sim COMMAND random_kernels --engines interp,sim --count 1000)
add_test(NAME random_opencl COMMAND random_kernels --engines interp,gpu --device cpu --count 24)
add_test(NAME random_varied COMMAND random_kernels --varied --count 100)
add_test(NAME random_il COMMAND random_kernels --il --count 120)
add_test(NAME corpus_il COMMAND corpus_il WORKING_DIRECTORY ${PROJECT_SOURCE_DIR})
add_test(NAME random_shrinks COMMAND random_kernels --engines interp,exact --max-failures 1)
set_tests_properties(random_shrinks PROPERTIES # A kernel of one to three lines
  PASS_REGULAR_EXPRESSION "differs.*void test[^\n]*\n[^\n]+\n([^\n]+\n)?([^\n]+\n)?}\n\n")
set_tests_properties(random_sim random_opencl random_varied random_il corpus_il PROPERTIES
  TIMEOUT 900 ENVIRONMENT "${test_environment}")
