// Whole programs, with the build lines that their kind has on a Mac, as typed.
#include "sdk_rig.hpp"

#include <fstream>

namespace metalloid::test {
namespace {

class Programs : public SdkRig {
protected:
  void take(const std::string& source, const std::string& name) const {
    std::ostringstream text;
    text << std::ifstream(PROGRAMS "/" + source).rdbuf();
    save(name, text.str());
  }
};

TEST_F(Programs, RunALibraryThatWasLinkedIntoThem) {
  take("embedded_library.m", "main.m");
  save("add.metal", "kernel void add(constant float2& terms, device float& sum) { sum = terms.x + terms.y; }");
  outputOf("metalloid exec xcrun -sdk macosx metal -c add.metal -o add.air &&"
           "metalloid exec xcrun -sdk macosx metallib add.air -o default.metallib &&"
           "metalloid exec clang -framework Foundation -framework metal main.m -o hello  "
           "-Wl,-sectcreate,addseg,addsect,default.metallib");
  EXPECT_EQ(outputOf("rm default.metallib && ./hello"), "33\n");
}

TEST_F(Programs, CompileTheirKernelsAndTimeThem) {
  take("triad.m", "metalstream.m");
  outputOf("metalloid exec clang -O3 -fobjc-arc -framework Foundation -framework Metal -o metalstream metalstream.m");
  EXPECT_EQ(outputOf("./metalstream 100000 3"), "3 timed runs, 0 wrong of 100000\n");
}

TEST_F(Programs, AskTheDeviceForItsLimits) {
  take("device_limits.mm", "a.mm");
  outputOf("metalloid exec clang++ -std=c++17 -fobjc-arc -Wall -Werror -framework Metal a.mm");
  EXPECT_EQ(outputOf("./a.out"), std::string(device->name()->utf8String()) + "\n1024 threads\n" +
                                     std::to_string(device->maxBufferLength()) + " bytes\nMetal 3.2\n");
}

TEST_F(Programs, InMetalCppNeedNoChange) {
  save("a.cpp", R"(#define MTL_PRIVATE_IMPLEMENTATION
    #include <Metal/MTLBuffer.hpp>
    int main() { std::puts(MTL::CreateSystemDefaultDevice()->name()->utf8String()); })");
  outputOf("metalloid exec clang++ -std=c++17 -I metal-cpp -framework Metal -framework QuartzCore a.cpp");
  EXPECT_EQ(outputOf("./a.out"), std::string(device->name()->utf8String()) + '\n');
}

} // namespace
} // namespace metalloid::test
