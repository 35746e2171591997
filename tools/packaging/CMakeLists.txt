include(GNUInstallDirs)
set(CMAKE_INSTALL_DEFAULT_COMPONENT_NAME main)

add_custom_command(
  OUTPUT levin.1.gz
  COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/write-man-page $<TARGET_FILE:levin> levin.1.gz
  DEPENDS levin write-man-page)
add_custom_target(man_page ALL DEPENDS levin.1.gz)

install(TARGETS levin)
install(FILES ${CMAKE_CURRENT_BINARY_DIR}/levin.1.gz DESTINATION ${CMAKE_INSTALL_MANDIR}/man1)
install(FILES completion.bash RENAME levin
        DESTINATION ${CMAKE_INSTALL_DATADIR}/bash-completion/completions)
install(FILES levin@.service DESTINATION ${CMAKE_INSTALL_DATADIR}/systemd/user)
install(DIRECTORY ${PROJECT_SOURCE_DIR}/config/schema ${PROJECT_SOURCE_DIR}/examples
        DESTINATION ${CMAKE_INSTALL_DATADIR}/levin PATTERN .levin EXCLUDE)
install(FILES ${PROJECT_SOURCE_DIR}/README.md TYPE DOC)
install(DIRECTORY ${PROJECT_SOURCE_DIR}/docs TYPE DOC)

# The system's Python looks here under both /usr and /usr/local.
set(Python3_ROOT_DIR /usr)
find_package(Python3 REQUIRED)
cmake_path(GET Python3_SITELIB FILENAME site)
install(DIRECTORY ${PROJECT_SOURCE_DIR}/tools/client/levin
        DESTINATION lib/python${Python3_VERSION_MAJOR}.${Python3_VERSION_MINOR}/${site}
        PATTERN __pycache__ EXCLUDE)

set(CPACK_GENERATOR DEB)
set(CPACK_STRIP_FILES ON)
set(CPACK_PACKAGE_CONTACT "The levin project")
set(CPACK_PACKAGE_DESCRIPTION
    "levin sweeps a folder of problems with doubling step budgets, mines what their
solutions share, and promotes it into a library that solves harder ones.")
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION science)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)

# The MPI module is a package of its own, so that levin does not depend on MPI.
set(CPACK_DEB_COMPONENT_INSTALL ON)
set(CPACK_DEBIAN_MAIN_PACKAGE_NAME levin)
set(CPACK_DEBIAN_MAIN_PACKAGE_DEPENDS graphviz)
set(CPACK_DEBIAN_MAIN_PACKAGE_SUGGESTS levin-mpi)
set(CPACK_DEBIAN_MPI_PACKAGE_DEPENDS "levin (= ${PROJECT_VERSION}), openmpi-bin")
include(CPack)
