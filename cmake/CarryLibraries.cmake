# CPack runs this on the staged install. An archive cannot ask for packages, so it gets a copy of
# each library that it needs, and their licences. Those come from Debian's packages.

if(CPACK_GENERATOR STREQUAL DEB)
  return()
endif()

set(prefix ${CPACK_TEMPORARY_INSTALL_DIRECTORY})
set(carried ${prefix}/${CPACK_BROOKSIM_PRIVATE_LIBRARIES})
set(licences ${prefix}/share/doc/brooksim/licences)

# Every Linux has the excluded ones. A host program or an OpenCL driver may need a newer version of
# them than ours, and a process can load only one.
file(GET_RUNTIME_DEPENDENCIES RESOLVED_DEPENDENCIES_VAR libraries
  EXECUTABLES ${prefix}/bin/brooksim ${prefix}/bin/brcc
  PRE_EXCLUDE_REGEXES "^ld-linux" "^lib(c|m|gcc_s|stdc\\+\\+|z|zstd|lzma)\\.so")
list(FILTER libraries EXCLUDE REGEX "/libbrooksim\\.so$")

foreach(library IN LISTS libraries)
  cmake_path(GET library FILENAME name)
  file(COPY_FILE ${library} ${carried}/${name})
  # They need each other too.
  execute_process(COMMAND patchelf --set-rpath $ORIGIN ${carried}/${name}
                  COMMAND_ERROR_IS_FATAL ANY)
endforeach()

file(COPY /usr/share/common-licenses DESTINATION ${licences}) # The notices refer to these.
foreach(file IN LISTS libraries CPACK_BROOKSIM_BUILT_IN)
  file(REAL_PATH ${file} file)
  string(REGEX REPLACE "^/usr" "*" pattern ${file}) # A package may know /usr/lib as /lib.
  execute_process(COMMAND dpkg-query --search ${pattern} OUTPUT_VARIABLE owner
                  COMMAND_ERROR_IS_FATAL ANY)
  string(REGEX MATCH "^[^:,]+" package ${owner})
  file(COPY_FILE /usr/share/doc/${package}/copyright ${licences}/${package})
endforeach()
