brooksim_test(lower SOURCES bindings_test.cpp emit_test.cpp quirk_test.cpp resize_test.cpp)
add_dependencies(lower_test brooksim brcc)

brooksim_test(il SOURCES
  il/control_test.cpp il/machine.cpp il/memory_test.cpp il/opcodes_test.cpp il/random_test.cpp
  il/sanitizer_test.cpp il/shape_test.cpp il/texels_test.cpp il/threads_test.cpp
  # These run the same shaders as machine code.
  ../cost/bundles.cpp ../cost/recorded_test.cpp ../cost/rules.cpp ../cost/schedule_test.cpp)
