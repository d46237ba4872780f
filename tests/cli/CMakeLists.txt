find_package(PNG REQUIRED)

brooksim_test(cli SOURCES call_test.cpp causes_test.cpp commands_test.cpp cost_test.cpp manual_test.cpp
              older_test.cpp quirk_options_test.cpp
              repro_test.cpp shader_test.cpp show_test.cpp
              USES PNG::PNG nlohmann_json::nlohmann_json)
add_dependencies(cli_test brooksim brcc)
