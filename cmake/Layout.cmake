# The build tree is laid out like an install, and both like AMD's `sdk/` folder, so that either can
# stand in for it. That is why libraries go to `lib` on every distribution.

set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
set(CMAKE_LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib)

# Users' programs search `lib`, so what is not for them lies below it.
set(private_libraries lib/brooksim)
set(CMAKE_INSTALL_RPATH $ORIGIN/../${private_libraries})
set(CMAKE_INSTALL_RPATH_USE_LINK_PATH ON) # for libraries that are not the system's

# brooksim_ship(FOLDER PLACE): installs a source folder as PLACE, and links it into the build tree.
function(brooksim_ship folder place)
  cmake_path(GET place PARENT_PATH parent)
  file(MAKE_DIRECTORY ${PROJECT_BINARY_DIR}/${parent})
  file(CREATE_LINK ${PROJECT_SOURCE_DIR}/${folder} ${PROJECT_BINARY_DIR}/${place} SYMBOLIC)
  install(DIRECTORY ${PROJECT_SOURCE_DIR}/${folder}/ DESTINATION ${place})
endfunction()

brooksim_ship(sdk/include/brook include/brook)
brooksim_ship(sdk/include/CAL include/CAL)
brooksim_ship(corpus/forum share/brooksim/forum)
brooksim_ship(corpus/examples share/brooksim/examples)
