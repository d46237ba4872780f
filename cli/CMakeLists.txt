find_package(tomlplusplus REQUIRED)

add_executable(brooksim
  call/call.cpp
  call/plan.cpp
  call/row.cpp
  call/value.cpp
  check.cpp
  devices.cpp
  diff.cpp
  load.cpp
  main.cpp
  repro.cpp
  repro/manifest.cpp
  repro/replay.cpp
  repro/report.cpp
  repro/report_json.cpp
  run.cpp)
target_link_libraries(brooksim PRIVATE brooksim_sdk brooksim_interp_host CLI11::CLI11
                      nlohmann_json::nlohmann_json tomlplusplus::tomlplusplus)
add_dependencies(brooksim brook) # `run` links programs to it

add_executable(brcc brcc.cpp)
target_link_libraries(brcc PRIVATE brooksim_sdk)

set_source_files_properties(main.cpp brcc.cpp PROPERTIES
  COMPILE_DEFINITIONS BROOKSIM_VERSION="${PROJECT_VERSION}")
