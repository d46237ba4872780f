find_package(PNG REQUIRED)

brooksim_library(brooksim_inspect
  SOURCES
    diff/comparison.cpp
    diff/lockstep.cpp
    diff/picture.cpp
    diff/printed.cpp
    diff/recording.cpp
    diff/report.cpp
    diff/scrambler.cpp
    dump.cpp
    explain/card_call.cpp
    explain/explain.cpp
    explain/json.cpp
    npy.cpp
    number_array.cpp
    png.cpp
    stream_file.cpp
  USES brooksim_interp_sanitize
  PRIVATE nlohmann_json::nlohmann_json PNG::PNG)
