brooksim_library(brooksim_chip
  SOURCES
    arithmetic.cpp
    board.cpp
    chip.cpp
    other_chip.cpp
    texture.cpp
    varied.cpp)
