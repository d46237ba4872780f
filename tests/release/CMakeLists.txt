brooksim_test(release SOURCES release_test.cpp USES nlohmann_json::nlohmann_json)
add_dependencies(release_test brook brooksim)
