brooksim_test(ir
  SOURCES collisions_test.cpp idioms_test.cpp interior_test.cpp passes_test.cpp phases_test.cpp
          pipeline_test.cpp primitives_test.cpp print_test.cpp verify_test.cpp)
