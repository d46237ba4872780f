brooksim_test(grammar SOURCES dialect_test.cpp host_test.cpp il_test.cpp input_test.cpp)
add_dependencies(grammar_test brooksim)
