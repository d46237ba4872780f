find_package(Catch2 2 REQUIRED)

unset(CMAKE_RUNTIME_OUTPUT_DIRECTORY) # bin/ is for the products

brooksim_library(brooksim_test_main SOURCES support/main.cpp USES Catch2::Catch2)

# brooksim_test(NAME SOURCES file... USES libraries): one Catch2 program, run by CTest.
function(brooksim_test name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "SOURCES;USES")
  add_executable(${name}_test ${arg_SOURCES})
  target_link_libraries(${name}_test PRIVATE brooksim_test_main ${arg_USES})
  add_test(NAME ${name} COMMAND ${name}_test)
  set_tests_properties(${name} PROPERTIES
    TIMEOUT 900 ENVIRONMENT "XDG_CACHE_HOME=${PROJECT_BINARY_DIR}/test-cache")
endfunction()

file(GLOB suites CONFIGURE_DEPENDS */CMakeLists.txt)
foreach(suite IN LISTS suites)
  cmake_path(GET suite PARENT_PATH folder)
  add_subdirectory(${folder})
endforeach()
