# The first cache entries of a build that pip starts.
set(METALLOID_BUILD_TESTS OFF CACHE BOOL "")
set(METALLOID_BUILD_PYTHON ON CACHE BOOL "")
set(CMAKE_CXX_FLAGS_RELEASE "-O2 -DNDEBUG" CACHE STRING "")

find_program(CMAKE_C_COMPILER clang-22 REQUIRED)
find_program(CMAKE_CXX_COMPILER NAMES clang++-22 clang++ REQUIRED)
