# libbrook has this too.
brooksim_library(brooksim_console SOURCES console.cpp)

brooksim_library(brooksim_interp_host
  SOURCES
    compile_calls.cpp
    compile_expressions.cpp
    compile_places.cpp
    compile_statements.cpp
    compile_streams.cpp
    compiler.cpp
    host.cpp
    library/formats.cpp
    library/library.cpp
    library/math.cpp
    library/stdio.cpp
    library/stdlib.cpp
    library/streams.cpp
    library/string.cpp
    library/time.cpp
    library/windows.cpp
    machine.cpp
    memory.cpp
  USES brooksim_console brooksim_grammar brooksim_runtime
  PRIVATE Threads::Threads)
