add_executable(corpus_test corpus_test.cpp expectation.cpp)
target_link_libraries(corpus_test PRIVATE brooksim_test_main)
add_dependencies(corpus_test brooksim)

foreach(engine check sim interp gpu)
  add_test(NAME corpus_${engine} COMMAND corpus_test [${engine}]
           WORKING_DIRECTORY ${PROJECT_SOURCE_DIR})
  set_tests_properties(corpus_${engine} PROPERTIES
    TIMEOUT 900 ENVIRONMENT "${test_environment}")
endforeach()
