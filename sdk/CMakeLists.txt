find_path(LIBDW_INCLUDE elfutils/libdw.h REQUIRED)
find_library(LIBDW_LIBRARY dw REQUIRED)

brooksim_library(brooksim_sdk
  SOURCES
    cal/allocation.cpp
    cal/explain_run.cpp
    cal/formats.cpp
    cal/images.cpp
    cal/loaded_shader.cpp
    cal/profile_run.cpp
    cal/targets.cpp
    host_sources.cpp
    native/build_cache.cpp
    native/compiler.cpp
    native/debug_lines.cpp
    native/includes.cpp
    native/native.cpp
    native/run.cpp
    process/backtrace.cpp
    process/entry_point.cpp
    process/process_session.cpp
    translation/edits.cpp
    translation/exported_types.cpp
    translation/host_code.cpp
    translation/host_text.cpp
    translation/imports.cpp
    translation/shader_files.cpp
    translation/stubs.cpp
    translation/translate.cpp
  PRIVATE ${LIBDW_LIBRARY} TBB::tbb)
target_include_directories(brooksim_sdk SYSTEM PRIVATE ${LIBDW_INCLUDE})

# sdk_library(NAME EXPORTS source...): one that users' programs link.
function(sdk_library name exports)
  add_library(${name} SHARED ${ARGN})
  target_link_libraries(${name} PRIVATE simulator)
  brooksim_exports(${name} ${CMAKE_CURRENT_SOURCE_DIR}/${exports})
  target_link_options(${name} PRIVATE LINKER:-z,nodelete) # It has threads and an exit handler.
  set_target_properties(${name} PROPERTIES CXX_VISIBILITY_PRESET hidden)
endfunction()

sdk_library(brook library/exports.map
  library/devices.cpp
  library/kernels.cpp
  library/legacy.cpp
  library/process_state.cpp
  library/streams.cpp
  library/windows.cpp
  process/no_teardown.cpp)
set_target_properties(brook PROPERTIES SOVERSION 1)

# As AMD's, these two have no version in their names.
sdk_library(aticalrt cal/library/exports.map
  cal/library/contexts.cpp
  cal/library/driver.cpp
  cal/library/extensions.cpp
  cal/library/resources.cpp
  cal/library/work.cpp
  process/no_teardown.cpp)
sdk_library(aticalcl cal/library/exports.map cal/library/compiler.cpp)
