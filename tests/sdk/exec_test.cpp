// `metalloid exec` itself, and the small tools that it puts on the path.
#include "sdk_rig.hpp"

namespace metalloid::test {
namespace {

using Exec = SdkRig;

TEST_F(Exec, PassesOnWordsStreamsAndTheStatus) {
  EXPECT_EQ(outputOf("metalloid exec printf '[%s]' --help '' 'a b' -- --darwin '$x'"),
            "[--help][][a b][--][--darwin][$x]");
  EXPECT_EQ(outputOf("echo in | metalloid exec -- cat"), "in\n");
  EXPECT_EQ(outputOf("metalloid exec sh -c 'exit 7'; echo $?"), "7\n");
}

TEST_F(Exec, SaysWhyItCannotRunACommand) {
  EXPECT_EQ(outputOf("metalloid exec absent 2>&1; echo $?"),
            "metalloid: cannot run 'absent': No such file or directory\n127\n");
  EXPECT_TRUE(contains(outputOf("metalloid exec /dev/null 2>&1; echo $?"), {"Permission denied\n126\n"}));
  EXPECT_EQ(outputOf("metalloid exec 2>&1; echo $?"), "metalloid: a command to run is required\n2\n");
}

TEST_F(Exec, WithinItselfChangesNothing) {
  EXPECT_EQ(outputOf("metalloid exec metalloid exec env | sort"), outputOf("metalloid exec env | sort"));
}

TEST_F(Exec, RunsAScriptForZsh) {
  save("build.sh", "#!/no/such/zsh -e\necho \"$1\"\n");
  EXPECT_EQ(outputOf("chmod +x build.sh && metalloid exec ./build.sh 'a b'"), "a b\n");
  EXPECT_EQ(exec("zsh -c 'echo __METAL_VERSION__ | xcrun -sdk macosx metal -E -x metal -P - | tail -1'"), "320\n");
}

TEST_F(Exec, ItsToolsAgreeOnTheVersion) {
  EXPECT_EQ(exec("sw_vers -productVersion; sw_vers --productVersion; xcrun --show-sdk-version\n"
                 "sysctl -n kern.osproductversion"),
            "15.0\n15.0\n15.0\n15.0\n");
  EXPECT_TRUE(contains(exec("sw_vers"), {"ProductName:\t\tmacOS\n", "BuildVersion:"}));
  EXPECT_EQ(exec("sysctl hw.pagesize"), "hw.pagesize: " + std::to_string(getpagesize()) + "\n");
  EXPECT_EQ(refusalOf("sysctl hw.nothing"), "sysctl: error: unknown oid 'hw.nothing'\n");
  EXPECT_EQ(exec("xcode-select -p"), exec("xcrun --show-sdk-path"));
}

TEST_F(Exec, AChosenAppleGpuComesWithALaterMacOS) {
  save("a.m", R"(
    #import <Metal/Metal.h>
    int main(void) {
      id<MTLDevice> gpu = MTLCreateSystemDefaultDevice();
      if (!gpu) return 1;
      printf("%s, %s, ", gpu.name.UTF8String, gpu.architecture.name.UTF8String);
      printf("%d%d%d, ", [gpu supportsFamily:MTLGPUFamilyApple9], [gpu supportsFamily:MTLGPUFamilyApple10],
             [gpu supportsFamily:MTLGPUFamilyMetal4]);
      if (@available(macOS 26.2, *)) printf("%lx", (long)[MTLCompileOptions new].languageVersion);
    })");
  exec("clang -framework Metal a.m");
  EXPECT_EQ(outputOf("METALLOID_APPLE_GPU='m5 max' ./a.out"), "Apple M5 Max, applegpu_g17s, 111, 40000");
  EXPECT_EQ(outputOf("METALLOID_APPLE_GPU='Apple M4' ./a.out"), "Apple M4, applegpu_g16g, 101, 40000");
  EXPECT_TRUE(outputOf("METALLOID_APPLE_GPU= ./a.out").ends_with(", metalloid_g14g, 000, "));
  EXPECT_TRUE(contains(errorsOf("METALLOID_APPLE_GPU=H100 ./a.out"), {"METALLOID_APPLE_GPU is 'H100'"}));
  EXPECT_EQ(exec("export METALLOID_APPLE_GPU=M5; sw_vers -productVersion; xcrun --show-sdk-version\n"
                 "echo __METAL_VERSION__ | xcrun metal -mmacosx-version-min=26.2 -E -x metal -P - | tail -1"),
            "26.2\n26.2\n400\n");
}

TEST_F(Exec, ClaimsToBeDarwinOnlyWhenAsked) {
  EXPECT_EQ(exec("uname -sm"), "Linux " METALLOID_PROCESSOR "\n");
  EXPECT_EQ(exec("uname; uname -sm", "--darwin"), "Darwin\nDarwin arm64\n");
}

TEST_F(Exec, XcrunFindsAndRunsTools) {
  EXPECT_TRUE(contains(outputOf("\"$(xcrun --find clang++)\" --version"), {"clang version"}));
  EXPECT_EQ(outputOf("xcrun --version"), outputOf("metal --version"));
  EXPECT_EQ(outputOf("xcrun -sdk macosx echo a"), "a\n");
  EXPECT_EQ(exec("echo '#include <string>' | g++ -isysroot \"$(xcrun --show-sdk-path)\" -fsyntax-only -x c++ - 2>&1"),
            "");
}

TEST_F(Exec, KernelsPassThroughAnArchive) {
  save("a.metal", "kernel void a(device float* x, uint i [[thread_position_in_grid]]) { x[i] += 1; }");
  exec(
      "metal -c a.metal && xcrun metal-ar rcs a.metalar a.air && metallib a.metalar && codesign -s - default.metallib");
  EXPECT_TRUE(same(apply(open("default.metallib"), "a"), {2, 3, 6}));
}

TEST_F(Exec, RefusesSwiftInOneLine) {
  EXPECT_EQ(refusalOf("swiftc -framework Metal a.swift"),
            "swiftc: error: Metalloid does not support Swift; it runs Objective-C and C++ hosts\n");
}

class Clangs : public SdkRig {
protected:
  // Each answers with its name, but for its version.
  void install(const std::string& name, const std::string& version) const {
    save("bin/" + name, "#!/bin/sh\nif [ $1 = -dumpversion ]; then echo " + version + "; else echo " + name + "; fi\n");
    outputOf("chmod +x bin/" + name);
  }

  std::string chosen(const std::string& settings = "") const {
    return outputOf(settings + " PATH=bin \"$TEST_COMMANDS/metalloid\" exec cc -c a.c 2>&1 || true");
  }
};

TEST_F(Clangs, TheNewestServesIfItIsNewEnough) {
  EXPECT_EQ(chosen(), "cc: error: Metalloid needs Clang 14 or later, and there is none on the path; install the "
                      "package clang\n");
  install("clang", "13.0.1");
  EXPECT_TRUE(contains(chosen(), {"needs Clang 14 or later, and '", "bin/clang' is version 13\n"}));
  install("clang", "14.0.6");
  install("clang-9", "9");
  EXPECT_EQ(chosen(), "clang\n");
  for (const char* name : {"clang-15", "clang-22", "clang-format-23"}) install(name, "");
  EXPECT_EQ(chosen(), "clang-22\n");
  EXPECT_EQ(chosen("METALLOID_CLANG=clang-15"), "clang-15\n");
  EXPECT_EQ(chosen("METALLOID_CLANG=bin/clang"), "clang\n");
  EXPECT_TRUE(contains(chosen("METALLOID_CLANG=absent"), {"METALLOID_CLANG is 'absent'"}));
}

TEST_F(Exec, WorksFromAMovedInstallWithNoLinks) {
  save("a.m", "#import <Metal/Metal.h>\nint main(void) { return !MTLCreateSystemDefaultDevice().name.length; }");
  outputOf(R"(cmake --install "$TEST_COMMANDS/.." --prefix installed && mv installed 'a, b' &&
              'a, b/bin/metalloid' exec sh -c '$CC -framework Metal a.m' && env -i ./a.out)");
  EXPECT_TRUE(contains(outputOf("ldd a.out"), {"/a, b/lib/libmetalloid.so"}));
  EXPECT_EQ(outputOf("find 'a, b' -type l"), "");
}

} // namespace
} // namespace metalloid::test
