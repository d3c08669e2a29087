# Every path in an install is relative, so that it can be moved.
include(CMakePackageConfigHelpers)

install(TARGETS metalloid metal metallib xcrun EXPORT Metalloid
  LIBRARY DESTINATION lib RUNTIME DESTINATION bin INCLUDES DESTINATION include)
install(DIRECTORY include/ DESTINATION include)
install(FILES LICENSE DESTINATION share/doc/metalloid)

configure_file(cmake/metalloid.pc.in metalloid.pc @ONLY)
install(FILES ${PROJECT_BINARY_DIR}/metalloid.pc DESTINATION lib/pkgconfig)

# A program written against a release works with every later one.
write_basic_package_version_file(MetalloidConfigVersion.cmake COMPATIBILITY AnyNewerVersion)
install(EXPORT Metalloid NAMESPACE Metalloid:: FILE MetalloidTargets.cmake DESTINATION lib/cmake/Metalloid)
install(FILES cmake/MetalloidConfig.cmake cmake/MetalloidShaders.cmake
  ${PROJECT_BINARY_DIR}/MetalloidConfigVersion.cmake DESTINATION lib/cmake/Metalloid)
