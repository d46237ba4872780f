find_library(MD_LIBRARY md REQUIRED)

brooksim_library(brooksim_grammar
  SOURCES
    diagnostic.cpp
    files.cpp
    host/builtin_headers.cpp
    source.cpp
    type.cpp
  PRIVATE ${MD_LIBRARY})
