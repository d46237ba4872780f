# Finds ANTLR4, and generates a parser at build time.

find_program(ANTLR_TOOL antlr4 REQUIRED)
find_library(ANTLR_RUNTIME antlr4-runtime REQUIRED)
find_path(ANTLR_INCLUDE antlr4-runtime.h PATH_SUFFIXES antlr4-runtime REQUIRED)

# Version 4.10 changed how a parser's tables are stored, so generator and runtime must be on the
# same side of it. Only the newer runtimes have a Version.h.
if(NOT ANTLR_TOOL_VERSION)
  execute_process(COMMAND ${ANTLR_TOOL} OUTPUT_VARIABLE banner COMMAND_ERROR_IS_FATAL ANY)
  string(REGEX MATCH "[0-9]+\\.[0-9.]+" version "${banner}")
  set(ANTLR_TOOL_VERSION ${version} CACHE INTERNAL "")
endif()
set(runtime_is_new FALSE)
if(EXISTS ${ANTLR_INCLUDE}/Version.h)
  set(runtime_is_new TRUE)
endif()
if((runtime_is_new AND ANTLR_TOOL_VERSION VERSION_LESS 4.10) OR
   (NOT runtime_is_new AND ANTLR_TOOL_VERSION VERSION_GREATER_EQUAL 4.10))
  message(FATAL_ERROR "The ANTLR generator (${ANTLR_TOOL_VERSION}) and the runtime in "
    "${ANTLR_INCLUDE} must both be older than 4.10, or both be 4.10 or newer. "
    "environment.yml has a pair that match.")
endif()

# antlr_parser(NAME GRAMMAR): a library with the grammar's parser. Its lexer is not used.
function(antlr_parser name grammar)
  cmake_path(GET grammar STEM stem)
  set(folder ${CMAKE_CURRENT_BINARY_DIR}/generated)
  add_custom_command(
    OUTPUT ${folder}/${stem}Parser.cpp ${folder}/${stem}Parser.h
    COMMAND ${ANTLR_TOOL} -Dlanguage=Cpp -Werror -no-listener -package brooksim
            -Xexact-output-dir -o ${folder} ${grammar}
    WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR}
    DEPENDS ${grammar}
    VERBATIM)
  add_library(${name} STATIC ${folder}/${stem}Parser.cpp)
  target_include_directories(${name} SYSTEM PUBLIC ${folder} ${ANTLR_INCLUDE})
  target_compile_options(${name} PRIVATE -fno-char8_t -fvisibility=hidden -w)
  target_link_libraries(${name} PUBLIC ${ANTLR_RUNTIME})
endfunction()
