# `cpack` makes a Debian package of the install, and `cpack -G TXZ` an archive for other
# distributions. Both need `scripts/packages package`.

set(CPACK_PRE_BUILD_SCRIPTS ${CMAKE_CURRENT_LIST_DIR}/CarryLibraries.cmake)
set(CPACK_BROOKSIM_PRIVATE_LIBRARIES ${private_libraries})
set(CPACK_BROOKSIM_BUILT_IN ${LLVM_DIR} ${CLI11_DIR} ${nlohmann_json_DIR})
set(CPACK_SYSTEM_NAME linux-${CMAKE_SYSTEM_PROCESSOR})

set(CPACK_GENERATOR DEB)
set(CPACK_STRIP_FILES ON)
set(CPACK_PACKAGE_CONTACT "The brooksim project")
set(CPACK_PACKAGE_DESCRIPTION
    "A simulator for Brook+ programs, with brcc, the headers and libbrook in place of AMD's SDK.")
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION devel)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
# No link records these: `brooksim run` starts the compiler, and `--engine gpu` loads OpenCL.
set(CPACK_DEBIAN_PACKAGE_DEPENDS "g++ | clang")
set(CPACK_DEBIAN_PACKAGE_SUGGESTS "ocl-icd-libopencl1, pocl-opencl-icd | opencl-icd")
set(CPACK_DEBIAN_PACKAGE_GENERATE_SHLIBS ON)
set(CPACK_DEBIAN_PACKAGE_GENERATE_SHLIBS_POLICY ">=")
include(CPack)
