// What a source may assume of Apple's compiler.
#include "sdk_rig.hpp"

namespace metalloid::test {
namespace {

using Compiling = SdkRig;

constexpr const char* bothClangs[] = {"METALLOID_CLANG=clang-14 ", "METALLOID_CLANG=clang-22 "};

TEST_F(Compiling, AvailabilityIsThatOfTheClaimedVersion) {
  save("a.m", R"(#import <Foundation/Foundation.h>
    static int available(const char* what, int count) { return what[0] ? count : 0; }
    #define SHOW(condition) putchar((condition) ? 'y' : 'n')
    int main(void) {
      SHOW(@available(macOS 10.15.4, *));
      SHOW(@available(iOS 99, macOS 15.0, *));
      SHOW(@available(iOS 99.0, *));
      SHOW(!@available(macOS 26, iOS 26, *));
      SHOW(__builtin_available(macos 15, *));
      SHOW(@available(macOS 15.0.1, *));
      SHOW(@available(tvOS 9, macosx 15.1, *));
      SHOW(!@available(macOS 14, *));
      SHOW(__builtin_available(macOS 99, *));
      const NSOperatingSystemVersion version = NSProcessInfo.processInfo.operatingSystemVersion;
      printf(" %d %ld.%ld %d", available("a", 7), version.majorVersion, version.minorVersion,
             __MAC_OS_X_VERSION_MAX_ALLOWED);
    })");
  for (const std::string clang : bothClangs)
    EXPECT_EQ(resultOf(clang + "clang -Wall -Wextra -framework Foundation a.m"), "yyyyynnnn 7 15.0 150000");
}

TEST_F(Compiling, AvailabilityIsAnsweredInHeadersAndLeftInStrings) {
  save("a, $b/a.m", "\xEF\xBB\xBF#import \"outer.h\"\r\n"
                    "int main(void) { printf(\"@available(%d) %d %s\", isNew(), @available(macOS 14, *), __FILE__); }");
  save("a, $b/outer.h", "#import <foundation/foundation.h>\n#import <inner.h>\n#import \"../more/inner.h\"\n");
  save("more/inner.h", "static int isNew(void) { return@available(driverkit 19, macOS 26, *); }\n");
  for (const std::string clang : bothClangs) {
    EXPECT_EQ(resultOf(clang + "clang -Wall -I more -MMD -MF needs 'a, $b/a.m'"), "@available(0) 1 a, $b/a.m");
    EXPECT_FALSE(contains(outputOf("cat needs"), {"/proc/"}));
  }
  save("a;b.m", "#include <stdio.h>\nint main(void) { printf(\"%d\", @available(macOS 26, *)); }");
  EXPECT_EQ(resultOf("clang 'a;b.m'"), "0");
}

TEST_F(Compiling, APrecompiledHeaderMayAskForAvailability) {
  save("a.h", "#include <stdio.h>\nstatic int isRecent(void) { return @available(macOS 14, *); }\n");
  save("a.m", "#import \"a.h\"\nint main(void) { printf(\"%d %d\", isRecent(), @available(macOS 26, *)); }");
  exec("cc -x objective-c-header a.h -o a.h.pch");
  for (const std::string option : {"-include-pch a.h.pch", "-Xclang -include-pch -Xclang a.h.pch", "-include a.h"})
    EXPECT_EQ(resultOf("cc a.m " + option), "1 0");
}

TEST_F(Compiling, ASourceMayBeAPipe) {
  EXPECT_EQ(resultOf("echo 'int main(void) { return 0; }' | cc -x c /dev/stdin"), "");
}

TEST_F(Compiling, ModulesAreImported) {
  save("a.m", R"(#include <stdio.h>
    @import Foundation;
    @import Metal;
    #import <MetalPerformanceShaders/MetalPerformanceShaders.h>
    @interface Own : NSObject
    @end
    @implementation Own
    @end
    int main(void) {
      id<MTLDevice> device = MTLCreateSystemDefaultDevice();
      printf("%s %d", NSStringFromClass([[Own new] class]).UTF8String, MPSSupportsMTLDevice(device));
    })");
  for (const std::string clang : bothClangs)
    EXPECT_EQ(resultOf(clang + "clang -fobjc-arc -fmodules -fmodules-cache-path=modules a.m"), "Own 1");
  save("b.mm", "#import <Foundation/Foundation.h>\n#include <map>\n"
               "int main() { printf(\"%g\", abs(std::map<int, float>{{1, -0.5f}}[1])); }");
  EXPECT_EQ(resultOf("clang++ -std=c++17 -fmodules -fcxx-modules -fmodules-cache-path=modules b.mm"), "0.5");
}

TEST_F(Compiling, AMissingFrameworkIsNamedInOneLine) {
  save("a.m", "#import <Foundation/Foundation.h>\n#import <AppKit/AppKit.h>\n");
  save("b.m", "@import AppKit;\n");
  save("c.c", "#if __has_include(<AppKit/AppKit.h>)\n#include <AppKit/AppKit.h>\n#endif\nint main(void) {}\n");
  for (const char* line : {"clang -c a.m", "clang -fmodules -c b.m", "clang c.c -framework AppKit"})
    EXPECT_EQ(refusalOf(line), "clang: error: Metalloid has no framework 'AppKit'; it has what command-line programs "
                               "need to compute with Metal\n");
  EXPECT_EQ(resultOf("clang c.c -weak_framework AppKit"), "");
}

TEST_F(Compiling, CxxHasTheHabitsOfLibcxx) {
  save("a.cpp", R"(#include <iosfwd>
    std::pair<long, std::string> both() { return std::make_tuple(3, "a"); }
    int main() {
      const auto time = std::make_unique<std::chrono::seconds>(both().first);
      std::printf("%ld %s %g", long(time->count()), both().second.c_str(), std::sqrt(4.0));
    })");
  EXPECT_EQ(resultOf("METALLOID_CLANG=clang-14 clang++ -std=c++14 -Wall -Wextra -stdlib=libc++ a.cpp"), "3 a 2");
  EXPECT_EQ(resultOf("g++ -std=c++20 -Wall -Wextra a.cpp"), "3 a 2");
}

TEST_F(Compiling, CxxHasTheMathOfLibcxx) {
  save("a.cpp", R"(#include <cmath>
    #include <cstdio>
    float lerp(float a, float b, float t) { return a + t * (b - a); }
    int main() { std::printf("%g %d %g", abs(-0.5f), isnan(NAN), std::max(sqrt(4.0f), lerp(1, std::sqrtf(9), 1))); })");
  EXPECT_EQ(resultOf("METALLOID_CLANG=clang-14 clang++ -std=c++11 -Wall -Wextra a.cpp"), "0.5 1 3");
  EXPECT_EQ(resultOf("clang++ -std=c++20 -Wall -Wextra -Wl,-ObjC a.cpp"), "0.5 1 3");
}

TEST_F(Compiling, MetalCppBringsCoreFoundation) {
  save("a.cpp", R"(#include <Metal/Metal.hpp>
    #include <sys/stat.h>
    int main() {
      struct stat file;
      pthread_set_qos_class_self_np(QOS_CLASS_USER_INTERACTIVE, 0);
      assert(stat(".", &file) == 0);
      printf("%d", file.st_mtimespec.tv_sec > CFAbsoluteTimeGetCurrent());
    })");
  EXPECT_EQ(resultOf("clang++ -std=c++17 -Wall -Wextra a.cpp"), "1");
}

TEST_F(Compiling, AnOptionMayChooseObjectiveC) {
  save("a.c", "#import <Foundation/NSString.h>\n#include <stdio.h>\nint main(void) { puts(@\"a\".UTF8String); }");
  for (const std::string option : {"-ObjC", "-x objective-c", "-xobjective-c++"})
    EXPECT_EQ(resultOf("cc " + option + " a.c -lobjc -framework Foundation"), "a\n");
}

TEST_F(Compiling, ApplesOwnSpellingsAreKnown) {
  save("a.m", R"(#include <stdio.h>
    #include <stdlib.h>
    #include <string.h>
    static __fp16 twice(__fp16 x, const char* __nonnull __unused name, void* __nullable other __unused) { return 2 * x; }
    int main(int count, char** __unused arguments) { printf("%g %s", twice(count + 0.5, "", 0), getprogname()); })");
  for (const std::string clang : bothClangs) EXPECT_EQ(resultOf(clang + "cc -Wall -Wextra a.m"), "3 program");
}

TEST_F(Compiling, AFrameworksHeaderIsFoundInAnyLetterCase) {
  save("a.m", R"(#import <foundation/foundation.h>
    #import <Foundation/Foundation.h>
    #include <Metal/metal.h>
    int main(void) { printf("%lu", MTLSizeMake(1, 2, 3).depth); })");
  for (const std::string clang : bothClangs) EXPECT_EQ(resultOf(clang + "cc -Wall -framework metal a.m"), "3");
}

TEST_F(Compiling, OldCIsAnErrorOnlyWhenAsked) {
  save("a.c", "main() { int* p = (char*)0; return abs(p); }");
  EXPECT_TRUE(contains(exec("cc a.c 2>&1"), {"warning: "}));
  EXPECT_TRUE(contains(refusalOf("cc -Werror a.c"), {"error: incompatible pointer types"}));
}

TEST_F(Compiling, PlainProgramsGainNothing) {
  save("a.c", "#include <string.h>\nstatic int strlcpy, available;\nint main(void) { return strlcpy + available; }");
  save("a.cpp", "#include <cstdio>\nint y1 = 1, index = 2;\nint main() { std::printf(\"%d\", y1 + index); }");
  EXPECT_EQ(resultOf("$CC -std=c89 -pedantic -Wall -Werror a.c"), "");
  EXPECT_FALSE(contains(outputOf("ldd program"), {"metalloid", "libm."}));
  EXPECT_EQ(resultOf("$CXX -std=c++98 -Wall -Werror a.cpp"), "3");
  EXPECT_EQ(exec("echo 'a b' | cc -E -P - | tr -d '\\n'"), "a b");
  EXPECT_EQ(exec("cc -MM a.c"), "a.o: a.c\n");

  save("b.cpp", "#include <vector>\nint main() { return std::vector<int>().size(); }");
  EXPECT_EQ(resultOf("c++ -E -P b.cpp >again.cpp && c++ -w again.cpp"), "");
}

TEST_F(Compiling, AResponseFileIsRewrittenToo) {
  save("my a.c", "#include <stdio.h>\nint main(void) { puts(TEXT); }");
  save("outer", "\xEF\xBB\xBF-arch arm64\r\n'my a.c' @inner -Wl,@linker\r\n");
  save("inner", R"(-framework metal '-DTEXT="a b"')");
  save("linker", "-rpath @loader_path -dead_strip");
  EXPECT_EQ(resultOf("clang @outer"), "a b\n");

  std::string many;
  for (int count = 0; count < 3000; ++count) many += "-DLONG=" + std::string(1000, 'a') + '\n';
  save("many", many);
  EXPECT_EQ(resultOf("clang @many @outer"), "a b\n");
}

} // namespace
} // namespace metalloid::test
