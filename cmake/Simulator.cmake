# The simulator is one shared library, which the commands, libbrook and the tests link. So a process
# has one card, and an install one copy of LLVM. Its interface is private, and has no version.

# brooksim_exports(TARGET SCRIPT): a shared library shows only what the version script lets it.
function(brooksim_exports target script)
  target_link_options(${target} PRIVATE LINKER:--version-script=${script})
  set_target_properties(${target} PROPERTIES LINK_DEPENDS ${script})
  if(NOT BROOKSIM_SANITIZE) # whose runtime comes with the program
    target_link_options(${target} PRIVATE LINKER:-z,defs)
  endif()
endfunction()

add_library(simulator SHARED)
set_target_properties(simulator PROPERTIES
  OUTPUT_NAME brooksim
  LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/${private_libraries}
  INSTALL_RPATH $ORIGIN)
target_link_libraries(simulator PUBLIC $<BUILD_INTERFACE:brooksim_conventions>)
brooksim_exports(simulator ${CMAKE_CURRENT_LIST_DIR}/simulator.map)

# Nothing replaces our functions. Told so, the compiler inlines them, and the linker calls them
# directly and not through the PLT.
target_link_options(simulator PRIVATE LINKER:-Bsymbolic-functions)
target_compile_options(brooksim_conventions INTERFACE -fno-semantic-interposition)

# brooksim_library(NAME SOURCES file... [PRIVATE outside libraries]): a folder's part of it.
function(brooksim_library name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "SOURCES;PRIVATE")
  add_library(${name} OBJECT ${arg_SOURCES})
  target_link_libraries(${name} PRIVATE brooksim_conventions ${arg_PRIVATE})
  target_link_libraries(simulator PRIVATE ${name})
endfunction()
