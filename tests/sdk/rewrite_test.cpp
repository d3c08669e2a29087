// The words that the drivers give to Clang, with no compiler run.
#include "driver/assembly.hpp"
#include "driver/includes.hpp"
#include "driver/rewrite.hpp"
#include "rig.hpp"

#include <iterator>
#include <sstream>

namespace metalloid::test {
namespace {

// The new line as text, in which what goes to the linker is marked with %.
std::string rewritten(const std::string& line) {
  std::istringstream words(line);
  std::string text = " ";
  for (const std::string& word :
       sdk::rewriteForLinux(sdk::Layout::ofThisProgram(), 22, {std::istream_iterator<std::string>(words), {}}))
    text += word == "-Xlinker" ? "%" : word + ' ';
  return text;
}

TEST(Rewrite, DropsWhatConcernsAppleAlone) {
  for (const std::string options : {"-arch arm64 -arch x86_64",
                                    "-mmacosx-version-min=14.0",
                                    "-mmacos-version-min=13",
                                    "-target arm64-apple-macos14",
                                    "--target=x86_64-apple-darwin23",
                                    "-isysroot /Applications/MacOSX.sdk",
                                    "--sysroot=/MacOSX.sdk",
                                    "-stdlib=libc++",
                                    "-mcpu=apple-m1",
                                    "-Xarch_arm64 -O3",
                                    "-fobjc-link-runtime",
                                    "-lobjc",
                                    "-l objc",
                                    "-Wl,-lobjc",
                                    "-lSystem",
                                    "-ld_classic",
                                    "-Wl,-search_paths_first,-headerpad_max_install_names",
                                    "-current_version 1.2",
                                    "-Wl,-platform_version,macos,14.0,15.0",
                                    "-Xlinker -compatibility_version -Xlinker 1",
                                    "-Wl,-U,_f",
                                    "-weak_framework AppKit"})
    EXPECT_EQ(rewritten("a.o " + options), rewritten("a.o")) << options;
}

TEST(Rewrite, TakesAFrameworkInEveryForm) {
  const std::string wanted = rewritten("a.m -framework Metal");
  EXPECT_TRUE(contains(wanted, {"%--no-as-needed", "/lib/libmetalloid.so", "%-rpath"}));
  for (const std::string form :
       {"-framework metal", "-framework METAL -framework CoreGraphics", "-weak_framework Metal", "-Wl,-framework,Metal",
        "-Wl,-framework -Wl,Metal", "-Xlinker -framework -Xlinker Metal", "-needed_framework Metal",
        "-Wl,-framework Metal"})
    EXPECT_EQ(rewritten("a.m " + form), wanted) << form;
}

TEST(Rewrite, TranslatesTheOptionsOfApplesLinker) {
  const std::pair<const char*, const char*> translations[] = {
      {"-dynamiclib", " -shared "},
      {"-bundle", " -shared "},
      {"-dead_strip", "%--gc-sections "},
      {"-Wl,--gc-sections", "%-znostart-stop-gc "},
      {"-install_name @rpath/liba.dylib", "%-soname %liba.dylib "},
      {"-Wl,-install_name,@executable_path/liba.dylib", "%-soname %$ORIGIN/liba.dylib "},
      {"-rpath @loader_path/../a,b", "%-rpath %$ORIGIN/../a,b "},
      {"-Wl,-rpath=@loader_path", "%-rpath=$ORIGIN "},
      {"-undefined dynamic_lookup", "%--unresolved-symbols=ignore-all "},
      {"liba.a -Wl,-force_load,liba.a", "a.o %--whole-archive %liba.a %--no-whole-archive --start-no"},
      {"-Wl,-map,a.map", "%-Map %a.map "},
      {"-lc++", " -lstdc++ "},
      {"-Wl,-weak-lz", " -lz "},
      {"-Wl,-z,now,-soname,b.so", "%-z %now %-soname %b.so "}};
  for (const auto& [options, wanted] : translations)
    EXPECT_TRUE(contains(rewritten(std::string("a.o ") + options), {wanted})) << options;
}

TEST(Rewrite, AnOptionOfTheLinkerDoesNotStopTheCompilerEarly) {
  for (const std::string option : {"-S", "-E", "-M"})
    EXPECT_TRUE(
        contains(rewritten("a.o -Wl," + option + " -Wl,-rpath,lib -lz"), {"%" + option, "%-rpath %lib ", " -lz "}))
        << option;
}

TEST(Rewrite, SaysNothingToALinkerThatDoesNotRun) {
  for (const char* line : {"-c a.m -framework AppKit -Wl,-dead_strip", "-E a.c", "-MM a.c -lz", "--version", "-v",
                           "-v -o a.out", "-x c++-header a.hpp -o a.pch", "a.h", "-fsyntax-only -x objective-c -"})
    EXPECT_FALSE(contains(rewritten(line), {"%"})) << line;
  EXPECT_FALSE(contains(rewritten("-static a.o"), {"libmetalloid"}));
}

TEST(Rewrite, KeepsValuesAndLanguagesWithTheirWords) {
  EXPECT_TRUE(contains(rewritten("-c -o -framework -D -arch -U NAME -Xclang -bundle a.c"),
                       {" -c -o -framework -D -arch -U NAME -Xclang -bundle a.c "}));
  EXPECT_TRUE(
      contains(rewritten("-x objective-c++ a.cpp b.cpp -x none c.o"), {" -x objective-c++ a.cpp b.cpp -x none c.o "}));
}

TEST(Rewrite, TakesNoPathForAnOptionOfClangCl) {
  for (const char* path : {"/Users/a.c", "/opt/a.o", "/work/a.m"})
    EXPECT_TRUE(contains(rewritten(path), {path, "libmetalloid"})) << path;
}

TEST(Rewrite, LeavesALineForAnotherMachineAlone) {
  EXPECT_EQ(rewritten("--target=wasm32 -stdlib=libc++ a.c"), " --target=wasm32 -stdlib=libc++ a.c ");
  const std::string here = "-target " METALLOID_PROCESSOR "-linux-gnu";
  EXPECT_TRUE(contains(rewritten(here + " a.c"), {here, "libmetalloid"}));
}

TEST(Rewrite, KeepsAVersionOfArmOnArmAlone) {
  const std::string line = rewritten("-march=armv8.5-a+fp16 a.c");
  const bool isArm = std::string_view(METALLOID_PROCESSOR) == "aarch64";
  for (const char* option : {"-march=armv8.5-a+fp16", "-fsigned-char", "-D__arm64__"})
    EXPECT_EQ(line.find(option) != line.npos, isArm) << option;
  EXPECT_EQ(line.find("-march=armv8.2"), line.npos);
}

TEST(Rewrite, RefusesAnOptionWithNoValue) {
  for (const char* line : {"a.o -framework", "a.o -Wl,-sectcreate,a,b", "a.c -o"})
    EXPECT_THROW(rewritten(line), std::runtime_error) << line;
}

TEST(Includes, AreFoundOutsideComments) {
  const std::vector<sdk::Include> wanted = {
      {"A/A.h"}, {"b.h", true}, {"c", false, true}, {"Metal/Metal.h"}, {"last.h"}};
  EXPECT_EQ(sdk::includesOf("#import <A/A.h>\r\n  #  include \"b.h\" // no /* comment\n/* a\n#include <no.h>\n*/\n"
                            "#ifdef X\n#include <c>\n#endif\n// #include <no.h>\n@import Metal.MTLDevice;\n"
                            "#include<last.h>"),
            wanted);
}

TEST(Assembly, ThatIsNotForMachOAloneIsLeftAsItIs) {
  for (const char* assembly : {".text\n.globl _f\n_f: ret\n", ".globl blob\nblob: .incbin \"a\"\n",
                               "#ifdef __APPLE__\n.section __TEXT,__const\n#endif\n"})
    EXPECT_FALSE(sdk::portedAssembly(assembly)) << assembly;
  EXPECT_FALSE(sdk::portedInlineAssembly(R"(puts(".section __DATA,__a\n.globl _a\n.incbin");)"));
}

} // namespace
} // namespace metalloid::test
