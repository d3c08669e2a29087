// CMake projects that were written for macOS.
#include "sdk_rig.hpp"

namespace metalloid::test {
namespace {

class CMakeProjects : public SdkRig {
protected:
  void saveProject(const std::string& text) const {
    save("CMakeLists.txt", "cmake_minimum_required(VERSION 3.25)\n" + text);
  }
};

TEST_F(CMakeProjects, FindFrameworksAndCompileObjectiveCAsC) {
  saveProject(R"(project(A C)
    if(APPLE OR NOT OWN_TOOLCHAIN)
      message(FATAL_ERROR "This is Linux, with the user's toolchain file")
    endif()
    foreach(name Accelerate CoreGraphics Foundation Metal MetalKit MetalPerformanceShaders QuartzCore)
      find_library(${name}_LIBRARY ${name} REQUIRED)
      list(APPEND frameworks ${${name}_LIBRARY})
    endforeach()
    include(FetchContent)
    FetchContent_Declare(metal_cpp URL "${CMAKE_SOURCE_DIR}/absent.zip")
    FetchContent_MakeAvailable(metal_cpp)
    file(READ "${metal_cpp_SOURCE_DIR}/Metal/MTLBuffer.hpp" header)
    add_executable(a a.m)
    target_link_libraries(a ${frameworks} "-framework CoreFoundation"))");
  save("a.m", "#import <Metal/Metal.h>\nint main(void) { printf(\"%d\", MTLCreateSystemDefaultDevice() != nil); }");
  save("own.cmake", "set(OWN_TOOLCHAIN ON)");
  outputOf("CMAKE_TOOLCHAIN_FILE=$PWD/own.cmake metalloid exec cmake -G Ninja -B build && ninja -C build");
  EXPECT_EQ(outputOf("env -i build/a"), "1");
}

TEST_F(CMakeProjects, ThatInsistOnAMacBuildAndInstall) {
  saveProject(R"(project(A C)
    if(NOT APPLE OR NOT CMAKE_SYSTEM_NAME STREQUAL Darwin OR NOT CMAKE_SYSTEM_PROCESSOR STREQUAL arm64 OR
       NOT DEFINED CMAKE_OSX_DEPLOYMENT_TARGET OR NOT OWN_INCLUDE)
      message(FATAL_ERROR "This needs Apple silicon")
    endif()
    enable_language(OBJCXX)
    project(Inner OBJC)
    if(NOT APPLE OR NOT CMAKE_SHARED_LIBRARY_SUFFIX STREQUAL .so)
      message(FATAL_ERROR "The rules must stay those of Linux")
    endif()
    find_library(METAL Metal REQUIRED)
    add_library(part SHARED part.mm)
    target_link_libraries(part PRIVATE "$<LINK_LIBRARY:FRAMEWORK,Foundation>" "$<LINK_LIBRARY:FRAMEWORK,${METAL}>")
    add_executable(a a.m)
    target_link_libraries(a part)
    set_target_properties(a PROPERTIES INSTALL_RPATH @loader_path/../lib)
    install(TARGETS a part LIBRARY DESTINATION lib))");
  save("part.mm", "#import <Foundation/NSString.h>\nextern \"C\" const char* part() { return @\"part\".UTF8String; }");
  save("a.m", "#include <stdio.h>\nconst char* part(void);\nint main(void) { puts(part()); }");
  save("own.cmake", "set(OWN_INCLUDE ON)");
  exec("cmake -G Ninja -B build -DCMAKE_OSX_ARCHITECTURES=arm64 \"-DCMAKE_PROJECT_INCLUDE=$PWD/own.cmake\"\n"
       "cmake --build build && cmake --install build --prefix installed && rm -r build",
       "--darwin");
  EXPECT_EQ(outputOf("env -i installed/bin/a"), "part\n");
}

} // namespace
} // namespace metalloid::test
