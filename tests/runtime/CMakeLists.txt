brooksim_test(runtime SOURCES memory_test.cpp command_test.cpp repro_test.cpp
              USES brooksim_sdk nlohmann_json::nlohmann_json)
add_dependencies(runtime_test brooksim)
