find_package(tomlplusplus REQUIRED)

add_executable(brooksim
  analyze.cpp
  call/call.cpp
  call/destinations.cpp
  call/output.cpp
  call/plan.cpp
  call/row.cpp
  call/shader.cpp
  call/value.cpp
  check.cpp
  devices.cpp
  diff/apart.cpp
  diff/engines.cpp
  diff/recording.cpp
  diff/search.cpp
  load.cpp
  main.cpp
  repro.cpp
  repro/manifest.cpp
  repro/replay.cpp
  repro/report.cpp
  repro/report_json.cpp
  run.cpp
  second_opinion.cpp
  show.cpp
  standard_streams.cpp)
target_link_libraries(brooksim PRIVATE simulator CLI11::CLI11
                      nlohmann_json::nlohmann_json tomlplusplus::tomlplusplus)
add_dependencies(brooksim brook aticalrt aticalcl) # `run` links programs to them

add_executable(brcc brcc.cpp standard_streams.cpp)
target_link_libraries(brcc PRIVATE simulator)

set_source_files_properties(main.cpp brcc.cpp PROPERTIES
  COMPILE_DEFINITIONS BROOKSIM_VERSION="${PROJECT_VERSION}")
