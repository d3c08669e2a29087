# What a macOS build expects besides Metal. The target metalloid_sdk_files puts it together in the build tree's
# lib/metalloid/sdk, which is then installed whole, with whatever else was generated there.
set(sdk ${PROJECT_BINARY_DIR}/lib/metalloid/sdk)
install(DIRECTORY ${sdk} DESTINATION lib/metalloid USE_SOURCE_PERMISSIONS PATTERN __pycache__ EXCLUDE)

# Copies, since a wheel cannot hold links.
function(metalloid_stage original path)
  add_custom_command(OUTPUT ${sdk}/${path} COMMAND ${CMAKE_COMMAND} -E copy ${original} ${sdk}/${path}
    DEPENDS ${original} COMMENT "Copying ${path}" VERBATIM)
  set_property(DIRECTORY APPEND PROPERTY staged ${sdk}/${path})
endfunction()

function(metalloid_stage_folder folder path)
  file(GLOB_RECURSE files CONFIGURE_DEPENDS RELATIVE ${folder} ${folder}/*)
  list(FILTER files EXCLUDE REGEX __pycache__)
  foreach(file IN LISTS files)
    metalloid_stage(${folder}/${file} ${path}/${file})
  endforeach()
endfunction()

foreach(folder cmake darwin fallback include python wrappers)
  metalloid_stage_folder(${CMAKE_CURRENT_SOURCE_DIR}/${folder} ${folder})
endforeach()

# The C++ headers a second time, since the install's include may be /usr/include, which no build can be pointed at.
metalloid_stage_folder(${PROJECT_SOURCE_DIR}/include metal-cpp)
include(HeaderAliases.cmake)

foreach(tool c++ cc clang clang++ codesign g++ gcc metal metal-ar metallib sw_vers swift swiftc sysctl xcode-select xcrun)
  metalloid_stage(${CMAKE_CURRENT_SOURCE_DIR}/tool.sh bin/${tool})
endforeach()

# The list of the frameworks. Each is a library with nothing in it but a need for libmetalloid.so, for CMake's
# find_library to find and for ctypes to open.
file(CONFIGURE OUTPUT nothing.c CONTENT "")
add_library(metalloid_framework MODULE ${CMAKE_CURRENT_BINARY_DIR}/nothing.c)
target_link_libraries(metalloid_framework PRIVATE -Wl,--no-as-needed $<LINK_ONLY:metalloid>)
set_target_properties(metalloid_framework PROPERTIES LIBRARY_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR}
  BUILD_WITH_INSTALL_RPATH ON INSTALL_RPATH "$ORIGIN/../../..")
foreach(name Accelerate CoreFoundation CoreGraphics Foundation IOSurface MTLCompiler Metal MetalKit
        MetalPerformanceShaders QuartzCore System objc vecLib)
  metalloid_stage($<TARGET_FILE:metalloid_framework> lib/lib${name}.so)
endforeach()

get_directory_property(staged staged)
add_custom_target(metalloid_sdk_files ALL DEPENDS ${staged})
