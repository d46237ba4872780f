find_library(MD_LIBRARY md REQUIRED)

brooksim_library(brooksim_grammar
  SOURCES
    diagnostic.cpp
    files.cpp
    host/beyond_c.cpp
    host/builtin_headers.cpp
    host/calls.cpp
    host/check.cpp
    host/conversions.cpp
    host/declarations.cpp
    host/declarators.cpp
    host/expressions.cpp
    host/initializers.cpp
    host/operators.cpp
    host/statements.cpp
    host/streams.cpp
    host/tree.cpp
    host/type.cpp
    source.cpp
    type.cpp
  PRIVATE ${MD_LIBRARY})
