find_package(Boost REQUIRED CONFIG)

brooksim_library(brooksim_interp_kernel
  SOURCES
    datapath.cpp
    exact.cpp
    reference_engine.cpp
    wavefront.cpp
  PRIVATE Boost::headers)
