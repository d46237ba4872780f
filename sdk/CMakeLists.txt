brooksim_library(brooksim_sdk
  SOURCES
    installation.cpp
    options.cpp
    process.cpp
    session.cpp
    watchdog.cpp
  USES brooksim_runtime $<TARGET_NAME_IF_EXISTS:brooksim_jit> $<TARGET_NAME_IF_EXISTS:brooksim_interp_kernel>
  PRIVATE CLI11::CLI11 Threads::Threads)
