brooksim_library(brooksim_interp_sanitize
  SOURCES
    barriers.cpp
    causes.cpp
    conflicts.cpp
    dataflow.cpp
    domains.cpp
    hazards.cpp
    races.cpp
    ranges.cpp
    reductions.cpp
    report.cpp
    sanitizer.cpp
    scatter_cells.cpp
    shadow.cpp
    undefined.cpp
  USES brooksim_interp_kernel
  PRIVATE nlohmann_json::nlohmann_json)
