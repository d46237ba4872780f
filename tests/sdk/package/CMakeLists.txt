# A user's project, which ../install.cmake builds against an install.
cmake_minimum_required(VERSION 3.20)
project(scale C CXX)

find_package(brooksim 0.1 REQUIRED)

add_executable(scale main.cpp)
target_compile_definitions(scale PRIVATE FACTOR=3)
brooksim_add_kernels(scale kernels.br OPTIONS --sdk 1.4)

add_executable(squares ${SQUARES})
target_link_libraries(squares PRIVATE brooksim::aticalrt brooksim::aticalcl)
