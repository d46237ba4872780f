find_package(Boost REQUIRED)

brooksim_library(brooksim_interp_kernel
  SOURCES
    datapath.cpp
    exact.cpp
    reference_engine.cpp
    trace.cpp
    trace_line.cpp
    wavefront.cpp
    wording.cpp
  USES brooksim_runtime
  PRIVATE Boost::headers nlohmann_json::nlohmann_json)
