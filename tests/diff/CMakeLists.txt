find_package(PNG REQUIRED)

brooksim_test(diff
  SOURCES command_test.cpp values_test.cpp
  USES brooksim_sdk nlohmann_json::nlohmann_json PNG::PNG)
add_dependencies(diff_test brooksim brook)
set_tests_properties(diff PROPERTIES WORKING_DIRECTORY ${PROJECT_SOURCE_DIR})
