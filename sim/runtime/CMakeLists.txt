brooksim_library(brooksim_runtime
  SOURCES
    engine.cpp
    host_engine.cpp
    shape.cpp
  USES brooksim_model
  PRIVATE TBB::tbb)
