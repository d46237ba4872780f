# Compiles every public header, and what brcc generates, with warnings as errors.

set(generated ${CMAKE_CURRENT_BINARY_DIR}/headers)
string(MD5 folder ${CXX})
execute_process(COMMAND_ERROR_IS_FATAL ANY
  COMMAND ${PREFIX}/bin/brcc -o ${generated}/${folder}/all ${CMAKE_CURRENT_LIST_DIR}/headers.br)

file(GLOB headers ${PREFIX}/include/brook/*.h ${PREFIX}/include/brook/*.hpp
     ${PREFIX}/include/brook/windows/[ctw]*.h)
file(GLOB cal_headers ${PREFIX}/include/CAL/cal/*.h)
list(TRANSFORM headers PREPEND "-include")
list(TRANSFORM cal_headers PREPEND "-include")
foreach(standard IN ITEMS c++98 c++20)
  execute_process(COMMAND_ERROR_IS_FATAL ANY
    COMMAND ${CXX} -std=${standard} -fsyntax-only -pedantic -Wall -Wextra -Wshadow -Werror
            -I${PREFIX}/include ${headers} ${cal_headers} ${generated}/${folder}/all.cpp)
endforeach()
execute_process(COMMAND_ERROR_IS_FATAL ANY
  COMMAND ${CXX} -x c -std=c99 -fsyntax-only -pedantic -Wall -Wextra -Werror ${cal_headers} /dev/null)
