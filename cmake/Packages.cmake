# The tarball and the .deb, which are made on Debian. Two components are left out of a plain install: "licenses", of
# the code that is linked in, and "bundle", the libraries that the .deb depends on instead.
foreach(package llvm-22-dev libclang-22-dev libcli11-dev libfmt-dev nlohmann-json3-dev)
  install(FILES /usr/share/doc/${package}/copyright DESTINATION share/doc/metalloid/licenses RENAME ${package}.txt
    COMPONENT licenses EXCLUDE_FROM_ALL)
endforeach()

find_library(METALLOID_OPENBLAS libopenblas.so.0)
install(CODE "
  set(library \"$<TARGET_FILE:metalloid>\")
  set(command \"$<TARGET_FILE:metalloid_command>\")
  set(openblas \"${METALLOID_OPENBLAS}\")
  set(tools \"${PROJECT_SOURCE_DIR}/build/venv/bin\")
  include(\"${CMAKE_CURRENT_LIST_DIR}/Bundle.cmake\")" COMPONENT bundle EXCLUDE_FROM_ALL)

set(CPACK_PACKAGE_NAME metalloid)
set(CPACK_PACKAGE_CONTACT "The Metalloid project")
set(CPACK_PACKAGE_FILE_NAME metalloid-${PROJECT_VERSION}-linux-${CMAKE_SYSTEM_PROCESSOR})
set(CPACK_GENERATOR TGZ DEB)
set(CPACK_STRIP_FILES ON)
set(CPACK_PROJECT_CONFIG_FILE ${CMAKE_CURRENT_LIST_DIR}/PackageContents.cmake)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_DESCRIPTION "Runs Metal Shading Language kernels and their hosts on the CPU or an NVIDIA GPU.")
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_PACKAGE_RECOMMENDS "clang (>= 1:14), libopenblas0")
include(CPack)
