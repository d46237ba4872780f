brooksim_test(sdk
  SOURCES
    brcc_test.cpp
    cal_test.cpp
    linking_test.cpp
    native_test.cpp
    translation_test.cpp)
add_dependencies(sdk_test brcc brook brooksim)

# The headers give no warning in the oldest or the newest C++, with each compiler that is here.
find_program(GNU_CXX g++)
find_program(CLANG_CXX NAMES clang++ clang++-19)
foreach(compiler IN ITEMS ${GNU_CXX} ${CLANG_CXX})
  if(compiler)
    cmake_path(GET compiler FILENAME name)
    add_test(NAME sdk_headers_${name}
      COMMAND ${CMAKE_COMMAND} -DCXX=${compiler} -DPREFIX=${PROJECT_BINARY_DIR}
              -P ${CMAKE_CURRENT_SOURCE_DIR}/headers.cmake)
  endif()
endforeach()

add_test(NAME sdk_install
  COMMAND ${CMAKE_COMMAND} -DBUILD=${PROJECT_BINARY_DIR} -DCXX=${CMAKE_CXX_COMPILER}
          "-DCXXFLAGS=${CMAKE_CXX_FLAGS}" -P ${CMAKE_CURRENT_SOURCE_DIR}/install.cmake)
