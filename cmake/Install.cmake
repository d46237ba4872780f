# `cmake --install`. No installed file holds the prefix, so an install can be moved. Layout.cmake
# installs the headers and the corpus.

include(CMakePackageConfigHelpers)

install(TARGETS brooksim brcc brook EXPORT brooksim
        RUNTIME DESTINATION bin LIBRARY DESTINATION lib INCLUDES DESTINATION include)
install(TARGETS aticalrt aticalcl EXPORT brooksim
        LIBRARY DESTINATION lib INCLUDES DESTINATION include include/CAL)
install(TARGETS simulator EXPORT brooksim LIBRARY DESTINATION ${private_libraries})

# Otherwise CMake pads their search paths with empty entries, which mean the working directory.
set_target_properties(brooksim brcc brook aticalrt aticalcl simulator
                      PROPERTIES BUILD_WITH_INSTALL_RPATH ON)

# A debug build through AMD's Makefiles asks for these names.
file(MAKE_DIRECTORY ${PROJECT_BINARY_DIR}/bin ${PROJECT_BINARY_DIR}/lib)
file(CREATE_LINK brcc ${PROJECT_BINARY_DIR}/bin/brcc_d SYMBOLIC)
file(CREATE_LINK libbrook.so ${PROJECT_BINARY_DIR}/lib/libbrook_d.so SYMBOLIC)
install(FILES ${PROJECT_BINARY_DIR}/bin/brcc_d DESTINATION bin)
install(FILES ${PROJECT_BINARY_DIR}/lib/libbrook_d.so DESTINATION lib)

# CAL's libraries had these names until 2009.
foreach(part rt cl)
  file(CREATE_LINK libatical${part}.so ${PROJECT_BINARY_DIR}/lib/libamdcal${part}.so SYMBOLIC)
  install(FILES ${PROJECT_BINARY_DIR}/lib/libamdcal${part}.so DESTINATION lib)
endforeach()

install(FILES README.md DESTINATION share/doc/brooksim)
install(DIRECTORY docs DESTINATION share/doc/brooksim)

install(EXPORT brooksim NAMESPACE brooksim:: FILE brooksimTargets.cmake
        DESTINATION lib/cmake/brooksim)
write_basic_package_version_file(package/brooksimConfigVersion.cmake COMPATIBILITY AnyNewerVersion)
install(FILES sdk/package/brooksimConfig.cmake
              ${PROJECT_BINARY_DIR}/package/brooksimConfigVersion.cmake
        DESTINATION lib/cmake/brooksim)

foreach(package brooksim brooksim-cal)
  configure_file(sdk/package/${package}.pc.in lib/pkgconfig/${package}.pc @ONLY)
  install(FILES ${PROJECT_BINARY_DIR}/lib/pkgconfig/${package}.pc DESTINATION lib/pkgconfig)
endforeach()
