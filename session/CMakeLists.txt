brooksim_library(brooksim_session
  SOURCES
    installation.cpp
    keep_statics.cpp
    offers.cpp
    options.cpp
    session.cpp
  PRIVATE CLI11::CLI11)
