brooksim_test(runtime SOURCES resource_pool_test.cpp runtime_test.cpp)
add_dependencies(runtime_test brooksim)
