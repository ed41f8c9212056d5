# `cmake --install` and `cpack`. The catalog, the example and the page are inside the binary.
include(GNUInstallDirs)
install(TARGETS plimsoll)
install(DIRECTORY docs/ TYPE DOC)
install(DIRECTORY deploy/helm examples DESTINATION ${CMAKE_INSTALL_DATADIR}/plimsoll PATTERN __pycache__ EXCLUDE)

set(CPACK_GENERATOR DEB)
set(CPACK_STRIP_FILES ON)
set(CPACK_PACKAGE_CONTACT "The Plimsoll project")
set(CPACK_PACKAGE_DESCRIPTION "Tells whether a pod can run in a Kubernetes cluster, where it should go,
and if it cannot run, the smallest edit that fixes it.")
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION admin)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
include(CPack)
