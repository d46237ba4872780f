brooksim_test(scripts SOURCES check_includes_test.cpp)
