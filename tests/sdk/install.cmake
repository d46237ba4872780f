# Installs, moves the install to a path with a space, and uses it in each of the three ways.

set(work ${CMAKE_CURRENT_BINARY_DIR}/install)
set(prefix "${work}/moved here")
set(project ${CMAKE_CURRENT_LIST_DIR}/package)
set(squares ${CMAKE_CURRENT_LIST_DIR}/../../corpus/examples/squares.c)
set(ENV{XDG_CACHE_HOME} ${work}/cache)
set(ENV{CXXFLAGS} "${CXXFLAGS}")
set(ENV{LDFLAGS} "${CXXFLAGS}")

function(run)
  execute_process(COMMAND ${ARGV} OUTPUT_VARIABLE output COMMAND_ERROR_IS_FATAL ANY)
  string(STRIP "${output}" output)
  set(output "${output}" PARENT_SCOPE)
endfunction()

function(expect expected)
  run(${ARGN})
  if(NOT output STREQUAL expected)
    message(FATAL_ERROR "${ARGN} printed '${output}', not '${expected}'")
  endif()
endfunction()

file(REMOVE_RECURSE ${work})
run(${CMAKE_COMMAND} --install ${BUILD} --prefix ${work}/first)
file(RENAME ${work}/first ${prefix})

# libbrook exports its API and one hook for the exit.
run(nm --dynamic --defined-only --format=just-symbols ${prefix}/lib/libbrook_d.so)
string(REGEX REPLACE "(brooksim_[a-z_]+|__wrap_system)@*BROOKSIM_1|BROOKSIM_1|__cxa_atexit|\n" "" rest "${output}")
if(NOT output MATCHES brooksim_call OR NOT rest STREQUAL "")
  message(FATAL_ERROR "libbrook also exports ${rest}")
endif()

# An OpenCL driver's LLVM must not find ours. Mangled names in its namespace start with `4llvm`.
run(nm --dynamic --defined-only --extern-only --format=just-symbols
    ${prefix}/lib/brooksim/libbrooksim.so)
if(NOT output MATCHES 8brooksim OR output MATCHES "\n(LLVM|_Z[A-Z]*4llvm|__cxa_atexit)[^\n]*")
  message(FATAL_ERROR "the simulator exports the wrong symbols: ${CMAKE_MATCH_0}")
endif()

# One command. The prefix is shared, as /usr is, and has a header with the name of the generated one.
file(WRITE ${prefix}/include/kernels.h "#error not this one\n")
expect("102" ${prefix}/bin/brooksim run ${project}/kernels.br ${project}/main.cpp -D FACTOR=1)
file(REMOVE ${prefix}/include/kernels.h)

# The CMake package. A change to a header that only kernels use must reach the program.
file(COPY ${project} DESTINATION ${work})
run(${CMAKE_COMMAND} -S ${work}/package -B ${work}/build "-DCMAKE_PREFIX_PATH=${prefix}"
    -DCMAKE_CXX_COMPILER=${CXX} -DSQUARES=${squares})
run(${CMAKE_COMMAND} --build ${work}/build)
expect("0 1 4 9 16 25 36 49" ${work}/build/squares)
expect("106" ${work}/build/scale)
file(WRITE ${work}/package/offset.h "#define OFFSET 200\n")
run(${CMAKE_COMMAND} --build ${work}/build)
expect("206" ${work}/build/scale)

# pkg-config, and the name that AMD's Makefiles use for brcc.
find_program(PKG_CONFIG pkg-config)
if(PKG_CONFIG)
  file(RENAME ${prefix} ${work}/plain) # pkg-config cannot cope with spaces.
  set(ENV{PKG_CONFIG_PATH} ${work}/plain/lib/pkgconfig)
  run(${PKG_CONFIG} --cflags --libs brooksim)
  separate_arguments(flags UNIX_COMMAND "${CXXFLAGS} ${output}")
  run(${work}/plain/bin/brcc_d -pp -DFACTOR=5 -o ${work}/kernels ${project}/kernels.br)
  run(${CXX} ${project}/main.cpp ${work}/kernels.cpp -I${project} -I${work} -o ${work}/scale ${flags})
  expect("110" ${work}/scale)

  run(${PKG_CONFIG} --cflags --libs brooksim-cal)
  separate_arguments(flags UNIX_COMMAND "${CXXFLAGS} ${output}")
  run(${CXX} -x c ${squares} -o ${work}/squares ${flags})
  expect("0 1 4 9 16 25 36 49" ${work}/squares)

  # Such a program has no `brooksim` to check its options.
  set(ENV{BROOKSIM_OPTIONS} "--engine abacus")
  execute_process(COMMAND ${work}/scale RESULT_VARIABLE status ERROR_VARIABLE output)
  if(NOT status EQUAL 125 OR NOT output MATCHES "in BROOKSIM_OPTIONS: .*abacus")
    message(FATAL_ERROR "bad options gave status ${status} and '${output}'")
  endif()
endif()

file(REMOVE_RECURSE ${work})
