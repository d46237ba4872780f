# find_package(brooksim) gives the targets brooksim::brook, brooksim::brcc and brooksim::brooksim,
# brooksim::aticalrt and brooksim::aticalcl for CAL, and the function below.

if(CMAKE_VERSION VERSION_LESS 3.20)
  set(brooksim_FOUND FALSE)
  set(brooksim_NOT_FOUND_MESSAGE "brooksim needs CMake 3.20 or later")
  return()
endif()

include(${CMAKE_CURRENT_LIST_DIR}/brooksimTargets.cmake)

cmake_policy(PUSH)
cmake_policy(VERSION 3.20)

# brooksim_add_kernels(TARGET FILE.br... [OPTIONS flags for brcc...])
#
# Translates each file, compiles it into the target and links the target to libbrook. The target's
# sources include `FILE.h` or `brookgenfiles/FILE.h`. Its macros and include folders hold for the
# kernels too. Call it in the folder that makes the target.
function(brooksim_add_kernels target)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "OPTIONS")
  set(root ${CMAKE_CURRENT_BINARY_DIR}/${target}.brook)
  set(macros "$<TARGET_PROPERTY:${target},COMPILE_DEFINITIONS>")
  set(folders "$<TARGET_PROPERTY:${target},INCLUDE_DIRECTORIES>")

  foreach(source IN LISTS arg_UNPARSED_ARGUMENTS)
    cmake_path(ABSOLUTE_PATH source NORMALIZE)
    cmake_path(GET source STEM LAST_ONLY name)
    cmake_path(GET source PARENT_PATH source_folder)
    set(prefix ${root}/brookgenfiles/${name})
    add_custom_command(
      OUTPUT ${prefix}.cpp ${prefix}.h ${prefix}_gpu.h
      COMMAND brooksim::brcc ${arg_OPTIONS} --depfile ${prefix}.d -o ${prefix} ${source}
              "$<$<BOOL:${macros}>:-D$<JOIN:${macros},;-D>>" "-I$<JOIN:${folders},;-I>"
      DEPENDS ${source} brooksim::brcc
      DEPFILE ${prefix}.d
      COMMENT "Translating ${name}.br"
      COMMAND_EXPAND_LISTS VERBATIM)
    target_sources(${target} PRIVATE ${prefix}.cpp ${prefix}.h)
    set_property(SOURCE ${prefix}.cpp APPEND PROPERTY COMPILE_OPTIONS -iquote${source_folder})
  endforeach()

  target_include_directories(${target} PUBLIC
    $<BUILD_INTERFACE:${root}> $<BUILD_INTERFACE:${root}/brookgenfiles>)
  # Not target_link_libraries, whose two forms a project may not mix.
  set_property(TARGET ${target} APPEND PROPERTY LINK_LIBRARIES brooksim::brook)
  set_property(TARGET ${target} APPEND PROPERTY INTERFACE_LINK_LIBRARIES brooksim::brook)
endfunction()

cmake_policy(POP)
