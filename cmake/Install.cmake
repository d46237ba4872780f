# `cmake --install`, and the Debian package that `cpack` makes of it. No installed file holds the
# prefix, so an install can be moved. Layout.cmake installs the headers and the corpus.

include(CMakePackageConfigHelpers)

install(TARGETS brooksim brcc brook EXPORT brooksim
        RUNTIME DESTINATION bin LIBRARY DESTINATION lib INCLUDES DESTINATION include)

# A debug build through AMD's Makefiles asks for these names.
file(MAKE_DIRECTORY ${PROJECT_BINARY_DIR}/bin ${PROJECT_BINARY_DIR}/lib)
file(CREATE_LINK brcc ${PROJECT_BINARY_DIR}/bin/brcc_d SYMBOLIC)
file(CREATE_LINK libbrook.so ${PROJECT_BINARY_DIR}/lib/libbrook_d.so SYMBOLIC)
install(FILES ${PROJECT_BINARY_DIR}/bin/brcc_d DESTINATION bin)
install(FILES ${PROJECT_BINARY_DIR}/lib/libbrook_d.so DESTINATION lib)

install(FILES README.md DESTINATION share/doc/brooksim)
install(DIRECTORY docs DESTINATION share/doc/brooksim)

install(EXPORT brooksim NAMESPACE brooksim:: FILE brooksimTargets.cmake
        DESTINATION lib/cmake/brooksim)
write_basic_package_version_file(package/brooksimConfigVersion.cmake COMPATIBILITY AnyNewerVersion)
install(FILES sdk/package/brooksimConfig.cmake
              ${PROJECT_BINARY_DIR}/package/brooksimConfigVersion.cmake
        DESTINATION lib/cmake/brooksim)

configure_file(sdk/package/brooksim.pc.in lib/pkgconfig/brooksim.pc @ONLY)
install(FILES ${PROJECT_BINARY_DIR}/lib/pkgconfig/brooksim.pc DESTINATION lib/pkgconfig)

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
