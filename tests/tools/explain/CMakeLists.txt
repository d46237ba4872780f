brooksim_test(explain SOURCES explain_test.cpp USES nlohmann_json::nlohmann_json)
add_dependencies(explain_test brooksim)
