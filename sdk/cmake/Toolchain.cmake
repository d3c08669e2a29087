# `metalloid exec` names this file in CMAKE_TOOLCHAIN_FILE. The compilers and the frameworks come from the environment.
set(METALLOID_NEXT_TOOLCHAIN_FILE "$ENV{METALLOID_NEXT_TOOLCHAIN_FILE}" CACHE FILEPATH "The user's own toolchain file")
if(METALLOID_NEXT_TOOLCHAIN_FILE)
  include("${METALLOID_NEXT_TOOLCHAIN_FILE}")
endif()

include("${CMAKE_CURRENT_LIST_DIR}/RunPaths.cmake")

get_filename_component(metalloid_metal_cpp "${CMAKE_CURRENT_LIST_DIR}/../metal-cpp" ABSOLUTE)
foreach(metalloid_spelling METAL_CPP METAL-CPP METALCPP)
  set(FETCHCONTENT_SOURCE_DIR_${metalloid_spelling} "${metalloid_metal_cpp}" CACHE PATH "Empty to download metal-cpp")
endforeach()

# CMake's rules for Linux leave these out for Objective-C. Objective-C++ takes them from there.
set(CMAKE_SHARED_LIBRARY_RUNTIME_OBJC_FLAG "-Wl,-rpath,")
set(CMAKE_SHARED_LIBRARY_RUNTIME_OBJC_FLAG_SEP ":")
set(CMAKE_SHARED_LIBRARY_RPATH_LINK_OBJC_FLAG "-Wl,-rpath-link,")
set(CMAKE_SHARED_LIBRARY_SONAME_OBJC_FLAG "-Wl,-soname,")
set(CMAKE_SHARED_LIBRARY_CREATE_OBJC_FLAGS -shared)
set(CMAKE_SHARED_MODULE_CREATE_OBJC_FLAGS -shared)
set(CMAKE_EXE_EXPORTS_OBJC_FLAG "-Wl,--export-dynamic")

# For $<LINK_LIBRARY:FRAMEWORK,Metal>.
foreach(metalloid_feature FRAMEWORK NEEDED_FRAMEWORK WEAK_FRAMEWORK)
  string(TOLOWER "${metalloid_feature}" metalloid_option)
  set(CMAKE_LINK_LIBRARY_USING_${metalloid_feature} "LINKER:-${metalloid_option},<LIBRARY>")
  set(CMAKE_LINK_LIBRARY_USING_${metalloid_feature}_SUPPORTED TRUE)
endforeach()

set(METALLOID_DARWIN "$ENV{METALLOID_DARWIN}" CACHE BOOL "Tell projects that this is macOS on arm64")
if(METALLOID_DARWIN AND NOT CMAKE_PROJECT_INCLUDE STREQUAL "${CMAKE_CURRENT_LIST_DIR}/Darwin.cmake")
  set(METALLOID_NEXT_PROJECT_INCLUDE "${CMAKE_PROJECT_INCLUDE}")
  set(CMAKE_PROJECT_INCLUDE "${CMAKE_CURRENT_LIST_DIR}/Darwin.cmake")
endif()
