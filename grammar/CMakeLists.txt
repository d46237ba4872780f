brooksim_library(brooksim_grammar
  SOURCES
    diagnostic.cpp
    type.cpp)
