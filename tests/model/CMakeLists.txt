brooksim_test(model SOURCES accuracy_test.cpp passes_test.cpp primitives_test.cpp resize_test.cpp
              USES brooksim_model)
set_tests_properties(model PROPERTIES WORKING_DIRECTORY ${PROJECT_SOURCE_DIR})
