# What `cmake --install` puts where.
set(CMAKE_INSTALL_LIBDIR lib CACHE STRING "Libraries, under the prefix")
include(GNUInstallDirs)
include(CMakePackageConfigHelpers)

if(CMAKE_SYSTEM_NAME STREQUAL Linux)
  # The tarball keeps the libraries that it brings there. Unlike a RUNPATH, an RPATH also serves the
  # libraries that those need.
  set_target_properties(flamekit PROPERTIES INSTALL_RPATH "$ORIGIN/../${CMAKE_INSTALL_LIBDIR}/flamekit")
  set_target_properties(flamekit_library PROPERTIES INSTALL_RPATH "$ORIGIN/flamekit")
  target_link_options(flamekit PRIVATE LINKER:--disable-new-dtags)
  target_link_options(flamekit_library PRIVATE LINKER:--disable-new-dtags,--exclude-libs,ALL)
endif()

install(TARGETS flamekit)
install(TARGETS flamekit_library EXPORT flamekit INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
install(DIRECTORY include/ TYPE INCLUDE)
install(FILES README.md CONTRIBUTING.md TYPE DOC)
install(FILES LICENSE TYPE DOC RENAME copyright)
install(DIRECTORY docs examples TYPE DOC)

set(package_folder ${CMAKE_INSTALL_LIBDIR}/cmake/flamekit)
install(EXPORT flamekit NAMESPACE flamekit:: FILE flamekit-config.cmake DESTINATION ${package_folder})
write_basic_package_version_file(flamekit-config-version.cmake COMPATIBILITY SameMajorVersion)
install(FILES ${PROJECT_BINARY_DIR}/flamekit-config-version.cmake DESTINATION ${package_folder})

# The binary describes itself, so these need a build that can run here.
if(NOT CMAKE_CROSSCOMPILING)
  set(generated ${PROJECT_BINARY_DIR}/generated)
  file(RELATIVE_PATH link_target ${CMAKE_INSTALL_FULL_LIBEXECDIR}/flamekit ${CMAKE_INSTALL_FULL_BINDIR}/flamekit)
  add_custom_command(
    TARGET flamekit POST_BUILD
    COMMAND ${CMAKE_COMMAND} -D flamekit=$<TARGET_FILE:flamekit> -D folder=${generated}
            -D link_target=${link_target} -P ${PROJECT_SOURCE_DIR}/cmake/Generate.cmake
    VERBATIM)
  install(FILES ${generated}/man DESTINATION ${CMAKE_INSTALL_MANDIR}/man1 RENAME flamekit.1)
  install(FILES ${generated}/bash DESTINATION ${CMAKE_INSTALL_DATADIR}/bash-completion/completions RENAME flamekit)
  install(FILES ${generated}/zsh DESTINATION ${CMAKE_INSTALL_DATADIR}/zsh/site-functions RENAME _flamekit)
  install(FILES ${generated}/fish DESTINATION ${CMAKE_INSTALL_DATADIR}/fish/vendor_completions.d RENAME flamekit.fish)
  install(DIRECTORY ${generated}/links/ DESTINATION ${CMAKE_INSTALL_LIBEXECDIR}/flamekit)
endif()
