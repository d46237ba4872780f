find_library(MD_LIBRARY md REQUIRED)

brooksim_library(brooksim_base
  SOURCES
    diagnostic.cpp
    diagnostic_json.cpp
    files.cpp
    memory_file.cpp
    numeric.cpp
    process.cpp
    quotation.cpp
    shape.cpp
    source.cpp
    temporary_folder.cpp
  PRIVATE ${MD_LIBRARY} nlohmann_json::nlohmann_json)
