# libFuzzer targets for everything of ours that reads a user's file. See README.md.
if(NOT BROOKSIM_FUZZ)
  return()
endif()

add_custom_target(fuzzers)
foreach(name front_end il npy printed translation vram)
  add_executable(fuzz_${name} ${name}.cpp)
  target_link_libraries(fuzz_${name} PRIVATE simulator)
  target_link_options(fuzz_${name} PRIVATE -fsanitize=fuzzer)
  add_dependencies(fuzzers fuzz_${name})
endforeach()
