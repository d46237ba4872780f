brooksim_test(chip SOURCES accuracy_test.cpp operations_test.cpp texture_test.cpp varied_test.cpp)
