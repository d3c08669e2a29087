// Libraries as a build for macOS makes and uses them.
#include "sdk_rig.hpp"

namespace metalloid::test {
namespace {

class Linking : public SdkRig {
protected:
  Linking() {
    save("part.c", "int count = 41;\nint part(void) { return ++count; }");
    save("main.c", "#include <stdio.h>\nint part(void);\nint main(void) { printf(\"%d\", part()); }");
  }
};

TEST_F(Linking, ADylibIsFoundByItsName) {
  EXPECT_EQ(resultOf("cc -c part.c && cc -dynamiclib part.o -o libpart.dylib && cc -L. -lpart main.c"), "42");
  EXPECT_EQ(resultOf("cc main.c libpart.dylib"), "42");
}

TEST_F(Linking, ALibraryMovesWithItsProgram) {
  exec(R"(mkdir -p app/lib app/bin
    cc -dynamiclib -install_name @rpath/libpart.dylib -current_version 2.0 part.c -o app/lib/libpart.dylib
    cc main.c -Lapp/lib -lpart -Wl,-rpath,@loader_path/../lib -o app/bin/a
    cc -dynamiclib -install_name @executable_path/libown.dylib part.c -o app/bin/libown.dylib
    cc main.c app/bin/libown.dylib -o app/bin/b)");
  EXPECT_EQ(outputOf("mv app moved && env -i moved/bin/a && env -i moved/bin/b"), "4242");
}

TEST_F(Linking, AnArchiveMayComeFirst) {
  EXPECT_EQ(resultOf("cc -c part.c && ar rcs libpart.a part.o && cc -L. -lpart main.c"), "42");
  save("objects", "part.o\r\n");
  EXPECT_EQ(resultOf("cc -filelist objects main.c"), "42");
}

TEST_F(Linking, AProjectsOwnFrameworkIsFound) {
  save("Part.framework/Headers/Part.h", "int part(void);");
  save("user.c", "#include <Part/Part.h>\nint main(void) { return part() - 42; }");
  EXPECT_EQ(resultOf("cc -dynamiclib part.c -o Part.framework/Part && cc -F. -framework Part user.c"), "");
}

TEST_F(Linking, OnlyListedSymbolsAreExported) {
  save("exports", "# The interface\r\n_par*\r\n");
  EXPECT_EQ(exec("cc -dynamiclib part.c -exported_symbols_list exports -o a.dylib && nm -Dj --defined-only a.dylib"),
            "part\n");
}

TEST_F(Linking, ClassesAndCategoriesSurvive) {
  save("extra.m", R"(#import <objc/NSObject.h>
    @implementation NSObject (Extra)
    - (int)extra { return 7; }
    @end
    @interface Unnamed : NSObject
    @end
    @implementation Unnamed
    @end)");
  save("main.m", R"(#import <objc/NSObject.h>
    #import <objc/runtime.h>
    #include <stdio.h>
    @interface NSObject (Extra)
    - (int)extra;
    @end
    int main(void) { printf("%d", [[objc_getClass("Unnamed") new] extra]); })");
  exec("cc -c extra.m && ar rcs libextra.a extra.o");
  for (const std::string options :
       {"-ObjC -L. -lextra", "libextra.a -force_load libextra.a", "-Wl,-all_load libextra.a libextra.a",
        "extra.m -O2 -flto -dead_strip", "extra.m -O2 -flto=thin -fuse-ld=lld -Wl,--gc-sections"})
    EXPECT_EQ(resultOf("cc main.m -lobjc " + options), "7") << options;
}

TEST_F(Linking, AccelerateBringsCblas) {
  save("a.c", R"(#include <Accelerate/Accelerate.h>
    #include <stdio.h>
    int main(void) {
      const float x[] = {1, 2, 3};
      printf("%g", cblas_sdot(3, x, 1, x, 1));
    })");
  EXPECT_EQ(resultOf("clang -framework Accelerate a.c"), "14");
}

} // namespace
} // namespace metalloid::test
