brooksim_test(jit SOURCES arithmetic_test.cpp cache_test.cpp chunks_test.cpp engine_test.cpp workers_test.cpp)
add_dependencies(jit_test brooksim)
