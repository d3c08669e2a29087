# The last step of each project() under `metalloid exec --darwin`. CMake has chosen its rules for Linux by then, and
# keeps them.
set(APPLE 1)
unset(LINUX)
set(CMAKE_SYSTEM_NAME Darwin)
set(CMAKE_SYSTEM_PROCESSOR arm64)
set(CMAKE_OSX_DEPLOYMENT_TARGET "$ENV{MACOSX_DEPLOYMENT_TARGET}" CACHE STRING "The oldest macOS to build for")

foreach(metalloid_file IN LISTS METALLOID_NEXT_PROJECT_INCLUDE)
  include("${metalloid_file}")
endforeach()
