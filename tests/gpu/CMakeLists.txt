add_library(poor_driver MODULE poor_driver.cpp)
target_link_libraries(poor_driver PRIVATE brooksim_conventions)
target_include_directories(poor_driver SYSTEM PRIVATE ${OPENCL_HEADERS})
set_target_properties(poor_driver PROPERTIES
  OUTPUT_NAME OpenCL SUFFIX .so.1 LIBRARY_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR}/poor)

brooksim_test(gpu SOURCES gpu_test.cpp machines_test.cpp)
target_compile_definitions(gpu_test PRIVATE POOR_DRIVER="$<TARGET_FILE_DIR:poor_driver>")
add_dependencies(gpu_test brooksim poor_driver)
