brooksim_test(jit SOURCES cache_test.cpp engine_test.cpp workers_test.cpp USES brooksim_sdk)
add_dependencies(jit_test brooksim)
