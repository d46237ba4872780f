brooksim_test(reference SOURCES reference_test.cpp USES brooksim_sdk nlohmann_json::nlohmann_json)
add_dependencies(reference_test brooksim)
set_tests_properties(reference PROPERTIES WORKING_DIRECTORY ${PROJECT_SOURCE_DIR})
