brooksim_library(brooksim_sdk
  SOURCES
    host_sources.cpp
    installation.cpp
    memory_file.cpp
    native/build_cache.cpp
    native/compiler.cpp
    native/includes.cpp
    native/native.cpp
    native/run.cpp
    options.cpp
    process.cpp
    session.cpp
    translation/exported_types.cpp
    translation/host_code.cpp
    translation/host_text.cpp
    translation/raw_tokens.cpp
    translation/stubs.cpp
    translation/translate.cpp
    watchdog.cpp
  USES brooksim_jit brooksim_gpu brooksim_inspect
  PRIVATE CLI11::CLI11 Threads::Threads)

add_library(brook SHARED
  library/backtrace.cpp
  library/devices.cpp
  library/kernels.cpp
  library/legacy.cpp
  library/program.cpp
  library/streams.cpp
  library/windows.cpp)
target_link_libraries(brook PRIVATE brooksim_console brooksim_sdk)
# It has threads and an exit handler, so it must stay loaded.
set(exports ${CMAKE_CURRENT_SOURCE_DIR}/library/exports.map)
target_link_options(brook PRIVATE
  LINKER:--version-script=${exports},--gc-sections,-z,nodelete)
if(NOT BROOKSIM_SANITIZE) # whose runtime comes with the program
  target_link_options(brook PRIVATE LINKER:-z,defs)
endif()
set_target_properties(brook PROPERTIES SOVERSION 1 LINK_DEPENDS ${exports})
