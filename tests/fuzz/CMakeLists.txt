# libFuzzer targets for everything of ours that reads a user's file. See README.md.
if(NOT BROOKSIM_FUZZ)
  return()
endif()

# brooksim_fuzzer(NAME [source...]): the sources, from the root, are those that it needs beyond the
# front end and the lowering. Their own libraries would bring in the engines, and LLVM with them.
function(brooksim_fuzzer name)
  list(TRANSFORM ARGN PREPEND ${PROJECT_SOURCE_DIR}/)
  add_executable(fuzz_${name} ${name}.cpp ${ARGN})
  target_link_libraries(fuzz_${name} PRIVATE brooksim_model)
  target_link_options(fuzz_${name} PRIVATE -fsanitize=fuzzer)
  add_dependencies(fuzzers fuzz_${name})
endfunction()

add_custom_target(fuzzers)
file(GLOB translation CONFIGURE_DEPENDS RELATIVE ${PROJECT_SOURCE_DIR}
  ${PROJECT_SOURCE_DIR}/sdk/translation/*.cpp)
brooksim_fuzzer(front_end)
brooksim_fuzzer(translation ${translation})
brooksim_fuzzer(npy inspect/npy.cpp inspect/number_array.cpp)
brooksim_fuzzer(vram sim/runtime/vram_file.cpp)
brooksim_fuzzer(printed inspect/diff/printed.cpp inspect/diff/comparison.cpp)
