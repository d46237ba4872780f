brooksim_library(brooksim_sdk
  SOURCES
    installation.cpp
    options.cpp
    process.cpp
    session.cpp
    watchdog.cpp
  USES brooksim_runtime $<TARGET_NAME_IF_EXISTS:brooksim_jit> brooksim_interp_sanitize
  PRIVATE CLI11::CLI11 Threads::Threads)
