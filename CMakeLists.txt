cmake_minimum_required(VERSION 3.25)
project(brooksim VERSION 0.1.0 LANGUAGES C CXX
        DESCRIPTION "Runs AMD Brook+ programs as a Radeon HD 4000 did, without the card")

include(cmake/Conventions.cmake)
include(cmake/Layout.cmake)
include(cmake/Simulator.cmake)

find_package(CLI11 REQUIRED)
find_package(fmt REQUIRED)
find_package(nlohmann_json REQUIRED)
find_package(TBB REQUIRED)
find_package(Threads REQUIRED)

# In dependency order: a folder may use only those above it (see docs/architecture.md).
add_subdirectory(base)
add_subdirectory(grammar)
add_subdirectory(sim/ir)
add_subdirectory(sim/chip)
add_subdirectory(sim/cost)
add_subdirectory(sim/lower)
add_subdirectory(sim/device)
add_subdirectory(sim/runtime)
add_subdirectory(sim/jit)
add_subdirectory(interp)
add_subdirectory(gpu)
add_subdirectory(tools)
add_subdirectory(session)
add_subdirectory(sdk)
add_subdirectory(cli)

# Where operations get their meaning, no `default:` may hide a new one from a switch.
foreach(library ir chip cost lower jit interp_kernel gpu)
  target_compile_options(brooksim_${library} PRIVATE -Wswitch-enum)
endforeach()

include(cmake/Install.cmake)
include(cmake/Package.cmake)

include(CTest)
if(BUILD_TESTING)
  add_subdirectory(tests)
  add_subdirectory(bench)
endif()
