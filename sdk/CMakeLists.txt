brooksim_library(brooksim_sdk
  SOURCES
    installation.cpp
    process.cpp
  USES brooksim_grammar)
