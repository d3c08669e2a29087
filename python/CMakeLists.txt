# The package is put together in the build tree's python folder, and installed only into a wheel.
cmake_minimum_required(VERSION 3.25)

# By itself, this folder makes a wheel of the finished install in METALLOID_PREFIX.
if(CMAKE_CURRENT_SOURCE_DIR STREQUAL CMAKE_SOURCE_DIR)
  project(MetalloidPython LANGUAGES CXX)
  include(../cmake/Settings.cmake)
  include(../cmake/Components.cmake)
  find_package(fmt REQUIRED)
  find_package(Metalloid REQUIRED PATHS ${METALLOID_PREFIX} NO_DEFAULT_PATH)
  add_subdirectory(../tools/calling calling)
  install(DIRECTORY ${METALLOID_PREFIX}/ DESTINATION . USE_SOURCE_PERMISSIONS)
endif()

find_package(Python 3.11 REQUIRED COMPONENTS Interpreter Development.Module ${SKBUILD_SABI_COMPONENT})
execute_process(COMMAND ${Python_EXECUTABLE} -m nanobind --cmake_dir OUTPUT_VARIABLE nanobind_ROOT
  OUTPUT_STRIP_TRAILING_WHITESPACE COMMAND_ERROR_IS_FATAL ANY)
find_package(nanobind CONFIG REQUIRED)

nanobind_add_module(_native STABLE_ABI NOMINSIZE NB_SUPPRESS_WARNINGS
  native/array.cpp native/buffer_protocol.cpp native/call.cpp native/dlpack.cpp native/matmul.cpp native/module.cpp
  native/numbers.cpp native/placement.cpp)
target_link_libraries(_native PRIVATE metalloid_calling)
set(package ${CMAKE_CURRENT_BINARY_DIR}/metalloid)
set_target_properties(_native PROPERTIES LIBRARY_OUTPUT_DIRECTORY ${package}
  INSTALL_RPATH "$ORIGIN/lib;$ORIGIN/lib/metalloid")

if(SKBUILD)
  install(TARGETS _native LIBRARY DESTINATION .)
  install(FILES pytest_metalloid.py DESTINATION ${SKBUILD_PLATLIB_DIR})
  file(GLOB license ${nanobind_DIR}/../../nanobind-*.dist-info/licenses/LICENSE)
  install(FILES ${license} DESTINATION share/doc/metalloid/licenses RENAME nanobind.txt)
  # nanobind holds this hash table, whose licence is its header's first comment.
  file(READ ${nanobind_DIR}/../ext/robin_map/include/tsl/robin_map.h header)
  string(REGEX REPLACE "\\*/.*" "*/\n" license "${header}")
  file(WRITE ${CMAKE_CURRENT_BINARY_DIR}/robin-map.txt "${license}")
  install(FILES ${CMAKE_CURRENT_BINARY_DIR}/robin-map.txt DESTINATION share/doc/metalloid/licenses)
endif()

file(MAKE_DIRECTORY ${package})
file(GLOB modules CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} *.py metalloid/*.py*)
foreach(module IN LISTS modules)
  configure_file(${module} ${module} COPYONLY)
endforeach()
