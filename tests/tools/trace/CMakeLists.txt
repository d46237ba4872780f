brooksim_test(trace SOURCES trace_test.cpp USES nlohmann_json::nlohmann_json)
add_dependencies(trace_test brooksim)
