brooksim_test(grammar SOURCES dialect_test.cpp input_test.cpp USES brooksim_sdk)
add_dependencies(grammar_test brooksim)
