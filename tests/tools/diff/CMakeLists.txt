find_package(PNG REQUIRED)

brooksim_test(diff
  SOURCES alignment_test.cpp command_test.cpp search_test.cpp text_test.cpp values_test.cpp
  USES nlohmann_json::nlohmann_json PNG::PNG)
add_dependencies(diff_test brooksim brook)
