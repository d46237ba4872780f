brooksim_test(jit SOURCES cache_test.cpp engine_test.cpp workers_test.cpp)
add_dependencies(jit_test brooksim)
