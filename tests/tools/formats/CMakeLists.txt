brooksim_test(formats SOURCES npy_test.cpp)
