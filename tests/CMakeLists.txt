find_package(Catch2 REQUIRED)

unset(CMAKE_RUNTIME_OUTPUT_DIRECTORY) # bin/ is for the products

add_library(brooksim_test_main STATIC support/main.cpp)
target_link_libraries(brooksim_test_main PUBLIC simulator Catch2::Catch2)

set(test_environment XDG_CACHE_HOME=${PROJECT_BINARY_DIR}/test-cache BROOKSIM_VERIFY=1)

# brooksim_test(NAME SOURCES file... [USES outside libraries]): one Catch2 program, run by CTest.
function(brooksim_test name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "SOURCES;USES")
  add_executable(${name}_test ${arg_SOURCES})
  target_link_libraries(${name}_test PRIVATE brooksim_test_main ${arg_USES})
  add_test(NAME ${name} COMMAND ${name}_test)
  set_tests_properties(${name} PROPERTIES
    WORKING_DIRECTORY ${PROJECT_SOURCE_DIR}
    TIMEOUT 900 ENVIRONMENT "${test_environment}")
endfunction()

file(GLOB suites CONFIGURE_DEPENDS */CMakeLists.txt sim/*/CMakeLists.txt tools/*/CMakeLists.txt)
foreach(suite IN LISTS suites)
  cmake_path(GET suite PARENT_PATH folder)
  add_subdirectory(${folder})
endforeach()
