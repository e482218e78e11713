# CPack's settings for the .deb and the source archive. packaging/cpack.cmake.in has those that need the finished build.

set(CPACK_GENERATOR DEB)
set(CPACK_SOURCE_GENERATOR TGZ)
set(CPACK_PACKAGE_DIRECTORY ${PROJECT_BINARY_DIR}/packages)
set(CPACK_SOURCE_PACKAGE_FILE_NAME a2ascope-${PROJECT_VERSION})
set(CPACK_VERBATIM_VARIABLES ON)
set(CPACK_STRIP_FILES ON)

set(CPACK_PACKAGE_CONTACT "The a2ascope project")
set(CPACK_PACKAGE_DESCRIPTION_SUMMARY "record and analyse MPI all-to-all communication")
set(CPACK_PACKAGE_DESCRIPTION "a2ascope records every collective of an unmodified MPI program, and shows who
sent how much to whom, from which line, and who kept the others waiting. It
also places ranks, checks collectives and tunes all-to-all algorithms.")
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION science)

configure_file(${PROJECT_SOURCE_DIR}/packaging/cpack.cmake.in cpack.cmake @ONLY)
set(CPACK_PROJECT_CONFIG_FILE ${PROJECT_BINARY_DIR}/cpack.cmake)
include(CPack)
