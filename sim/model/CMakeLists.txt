brooksim_library(brooksim_model
  SOURCES
    profile.cpp
  USES brooksim_grammar)
