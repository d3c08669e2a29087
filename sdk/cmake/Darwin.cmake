# The last step of each project() under `metalloid exec --darwin`. The project sees Darwin, and CMake sees Linux whenever
# it chooses the rules of a language: here in enable_language, and in BeforeProject.cmake for an inner project().
if(NOT COMMAND metalloid_claim_darwin)
  macro(metalloid_claim_darwin)
    set(APPLE 1)
    unset(LINUX)
    set(CMAKE_SYSTEM_NAME Darwin)
    set(CMAKE_SYSTEM_PROCESSOR arm64)
  endmacro()

  macro(metalloid_admit_linux)
    unset(APPLE)
    set(CMAKE_SYSTEM_NAME Linux)
  endmacro()

  macro(enable_language)
    metalloid_admit_linux()
    _enable_language(${ARGV})
    metalloid_claim_darwin()
  endmacro()

  set(METALLOID_NEXT_PROJECT_INCLUDE_BEFORE "${CMAKE_PROJECT_INCLUDE_BEFORE}")
  set(CMAKE_PROJECT_INCLUDE_BEFORE "${CMAKE_CURRENT_LIST_DIR}/BeforeProject.cmake")
endif()

metalloid_claim_darwin()
set(CMAKE_OSX_DEPLOYMENT_TARGET "$ENV{MACOSX_DEPLOYMENT_TARGET}" CACHE STRING "The oldest macOS to build for")

foreach(metalloid_file IN LISTS METALLOID_NEXT_PROJECT_INCLUDE)
  include("${metalloid_file}")
endforeach()
