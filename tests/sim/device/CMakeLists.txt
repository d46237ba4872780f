brooksim_test(device
  SOURCES address_space_test.cpp device_test.cpp tiered_engine_test.cpp vram_test.cpp)
target_compile_definitions(device_test PRIVATE STORED_FILES="${CMAKE_CURRENT_SOURCE_DIR}/stored")
add_dependencies(device_test brooksim)
