# Compiles every public header, and what brcc generates, with warnings as errors.

set(generated ${CMAKE_CURRENT_BINARY_DIR}/headers)
string(MD5 folder ${CXX})
execute_process(COMMAND_ERROR_IS_FATAL ANY
  COMMAND ${PREFIX}/bin/brcc -o ${generated}/${folder}/all ${CMAKE_CURRENT_LIST_DIR}/headers.br)

file(GLOB headers ${PREFIX}/include/brook/*.h ${PREFIX}/include/brook/*.hpp
     ${PREFIX}/include/brook/windows/[ctw]*.h)
list(TRANSFORM headers PREPEND "-include")
foreach(standard IN ITEMS c++98 c++20)
  execute_process(COMMAND_ERROR_IS_FATAL ANY
    COMMAND ${CXX} -std=${standard} -fsyntax-only -pedantic -Wall -Wextra -Wshadow -Werror
            -I${PREFIX}/include ${headers} ${generated}/${folder}/all.cpp)
endforeach()
