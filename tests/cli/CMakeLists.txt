find_package(PNG REQUIRED)

brooksim_test(cli SOURCES call_test.cpp commands_test.cpp manual_test.cpp npy_test.cpp
              USES brooksim_sdk PNG::PNG nlohmann_json::nlohmann_json)
add_dependencies(cli_test brooksim brcc)
set_tests_properties(cli PROPERTIES WORKING_DIRECTORY ${PROJECT_SOURCE_DIR})
