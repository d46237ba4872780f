brooksim_test(sanitize SOURCES sanitize_test.cpp USES nlohmann_json::nlohmann_json)
add_dependencies(sanitize_test brooksim)
