cmake_minimum_required(VERSION 3.25)
project(brooksim VERSION 0.1.0 LANGUAGES C CXX
        DESCRIPTION "Runs AMD Brook+ programs as a Radeon HD 4000 did, without the card")

include(cmake/Conventions.cmake)
include(cmake/Layout.cmake)

find_package(CLI11 REQUIRED)
find_package(fmt REQUIRED)
find_package(nlohmann_json REQUIRED)
find_package(TBB REQUIRED)
find_package(Threads REQUIRED)

# In dependency order: a folder may use only those above it (see docs/architecture.md).
add_subdirectory(grammar)
add_subdirectory(sim/model)
add_subdirectory(sim/runtime)
add_subdirectory(sim/jit)
add_subdirectory(interp)
add_subdirectory(gpu)
add_subdirectory(inspect)
add_subdirectory(sdk)
add_subdirectory(cli)

include(cmake/Install.cmake)

include(CTest)
if(BUILD_TESTING)
  add_subdirectory(tests)
  add_subdirectory(corpus/bench)
endif()
