# Objective-C is compiled by the same Clang as C++ is, for Apple's ABI. Its symbols stay visible: exports.map picks them.
set(CMAKE_OBJC_COMPILER ${CMAKE_C_COMPILER})
set(CMAKE_OBJCXX_COMPILER ${CMAKE_CXX_COMPILER})
enable_language(OBJC OBJCXX ASM)
foreach(setting FLAGS FLAGS_RELEASE COMPILER_LAUNCHER)
  set(CMAKE_OBJC_${setting} ${CMAKE_CXX_${setting}})
  set(CMAKE_OBJCXX_${setting} ${CMAKE_CXX_${setting}})
endforeach()

set(METALLOID_OBJC_OPTIONS -fobjc-runtime=macosx-11.0 -fblocks)
# The second folder has the headers that the build writes.
set(METALLOID_SDK_INCLUDE ${PROJECT_BINARY_DIR}/lib/metalloid/sdk/include)
set(sdk_headers ${PROJECT_SOURCE_DIR}/sdk/include ${METALLOID_SDK_INCLUDE})

# What Objective-C sources need. Only __start_ symbols refer to the lists of classes, which lld would otherwise drop.
add_library(metalloid_objective_c INTERFACE)
target_compile_options(metalloid_objective_c INTERFACE "$<$<COMPILE_LANGUAGE:OBJC,OBJCXX>:${METALLOID_OBJC_OPTIONS}>")
target_include_directories(metalloid_objective_c INTERFACE "$<$<COMPILE_LANGUAGE:OBJC,OBJCXX>:${sdk_headers}>")
target_link_options(metalloid_objective_c INTERFACE LINKER:-z,nostart-stop-gc)

# The same, with the headers for C and C++ too.
add_library(metalloid_sdk INTERFACE)
target_include_directories(metalloid_sdk INTERFACE ${sdk_headers})
target_link_libraries(metalloid_sdk INTERFACE metalloid_objective_c)
