// metal, metallib and xcrun, with the lines that real builds use.
#include "folder_rig.hpp"

namespace metalloid::test {
namespace {

class Commands : public FolderRig {
protected:
  Commands() { save("a.metal", kernel("x[i] * 3")); }

  static std::string kernel(const std::string& value, const std::string& name = "k") {
    return "kernel void " + name + "(device float* x, uint i [[thread_position_in_grid]]) { x[i] = " + value + "; }\n";
  }

  void expectTripling(const std::string& line, const std::string& result = "default.metallib") {
    outputOf("rm -f " + result + " && " + line);
    EXPECT_TRUE(same(apply(open(result), "k"), {3, 6, 15})) << line;
  }
};

TEST_F(Commands, BuildALibraryByEachRoute) {
  expectTripling("xcrun -sdk macosx metal -c a.metal -o a.air && xcrun -sdk macosx metallib a.air -o default.metallib");
  expectTripling("metal -c a.metal && metal a.air");
  expectTripling("metal -c a.metal", "a.air");
  expectTripling("xcrun --sdk macosx metal -O3 -fno-inline -c a.metal -o - | xcrun metallib - -o b.metallib",
                 "b.metallib");
  expectTripling("metal -x metal - < a.metal");
  expectTripling("metal -x metal -Wall -Wextra -Werror -fno-fast-math -Wno-c++17-extensions -Wmetal-addr-spaces "
                 "-mmacosx-version-min=14.0 -gline-tables-only -frecord-sources -fmetal-enable-logging a.metal");
}

TEST_F(Commands, WriteThroughALink) {
  save("real.metallib", "old");
  outputOf("ln -s real.metallib link && metal a.metal -o link && test -L link");
  EXPECT_TRUE(same(apply(open("real.metallib"), "k"), {3, 6, 15}));
}

TEST_F(Commands, KeepAnOutputsPermissionsAndLeaveNoDraft) {
  save("out/a.air", "old");
  EXPECT_EQ(outputOf("chmod 640 out/a.air && metal -c a.metal -o out/a.air && stat -c %a out/a.air"), "640\n");
  EXPECT_TRUE(contains(errorsOf("trap '' XFSZ && ulimit -f 1 && metal -c a.metal -o out/a.air"),
                       {"'out/a.air': File too large"}));
  EXPECT_EQ(outputOf("ls -A out"), "a.air\n");
  EXPECT_TRUE(same(apply(open("out/a.air"), "k"), {3, 6, 15}));
}

TEST_F(Commands, TakeRelativePathsFromTheWorkingDirectory) {
  save("there/parts/factor.h", "#define FACTOR 3");
  save("there/b.metal", "#include <factor.h>\n" + kernel("x[i] * FACTOR"));
  expectTripling("metal -working-directory=there -I parts -c b.metal", "there/b.air");
  expectTripling("metal ../a.metal -o c.metallib -working-directory there", "there/c.metallib");
  EXPECT_TRUE(contains(errorsOf("metal -working-directory=absent a.metal"), {"cannot work in 'absent'"}));
}

TEST_F(Commands, KeepWhatARedirectedOutputHolds) {
  save("all.txt", "earlier\n");
  outputOf("{ metal -E a.metal -o /dev/stdout && echo later; } >> all.txt");
  EXPECT_TRUE(contains(load("all.txt"), {"earlier\n", "kernel", "later\n"}));
}

TEST_F(Commands, LinkUnitsThatCallEachOther) {
  save("b.metal", "float far(float); static float own() { return 1; } extern constant float scale;\n"
                  "float near(float x) { return x * scale + own(); }\n" +
                      kernel("far(x[i])", "other"));
  save("c.metal", "float near(float); static float own() { return 100; } extern constant float scale = SCALE;\n"
                  "float far(float x) { return near(x) + own(); }");
  expectTripling("metal -c b.metal && metal a.metal b.air c.metal -D SCALE=10");
  EXPECT_TRUE(same(apply(open("default.metallib"), "other"), {111, 121, 151}));
  EXPECT_TRUE(contains(errorsOf("metallib b.air"), {"undefined symbol", "b.metal"}));
  EXPECT_TRUE(contains(errorsOf("metal a.metal default.metallib"), {"'k' is defined twice"}));
}

TEST_F(Commands, LinkUnitsThatShareInputsAtProgramScope) {
  const std::string binding = "extern device float* constant x [[buffer(0)]];\n";
  save("helper.metal", binding + "uint i [[thread_position_in_grid]]; void triple() { x[i] *= 3; }");
  save("b.metal", binding + "void triple(); kernel void k() { triple(); }");
  expectTripling("metal b.metal helper.metal");
  save("c.metal", "void triple(); kernel void k() { triple(); }");
  outputOf("metal c.metal helper.metal");
  NS::Error* error = nullptr;
  device->newComputePipelineState(open("default.metallib")->newFunction(string("k"))->autorelease(), &error);
  EXPECT_TRUE(contains(message(error), {"the index 0, which its own file must declare"}));
}

TEST_F(Commands, RefuseFilesThatIncludeEachOtherTooOften) {
  save("twice.h", "#if __INCLUDE_LEVEL__ < 40\n#include \"twice.h\"\n#include \"twice.h\"\n#endif\n");
  EXPECT_TRUE(contains(errorsOf("metal -include twice.h a.metal"), {"twice.h:", "limit of 65536 files"}));
}

TEST_F(Commands, ReadFilesAsPeopleSaveThem) {
  save("my files/factor.h", "\xEF\xBB\xBF#define FACTOR \\\r\n 3\r\n");
  save("my files/ké.metal", "\xEF\xBB\xBF// Maßstab\r\n#include \"factor.h\"\r\n" + kernel("x[i] * FACTOR"));
  expectTripling("metal 'my files/ké.metal'");
  for (const std::string& start : {std::string("\xFF\xFEk\0", 4), std::string("k\0e\0", 4), std::string("\0k", 2)}) {
    save("wide.metal", start);
    EXPECT_TRUE(contains(errorsOf("metal wide.metal"), {"wide.metal", "UTF-16"}));
  }
  save("wide.h", std::string("\xFF\xFEk\0", 4));
  EXPECT_TRUE(contains(errorsOf("metal -include wide.h a.metal"), {"wide.h", "UTF-16"}));
}

TEST_F(Commands, ListWhatASourceIncludes) {
  save("in c/outer.h", "#pragma once\n#include <metal_stdlib>\n#include \"in$er.h\"\n");
  save("in c/in$er.h", "");
  save("b.metal", "#include <outer.h>\n#include <outer.h>\n");
  outputOf("metal -I 'in c' -c b.metal -o out.air -MD");
  EXPECT_EQ(load("out.d"), "out.air: \\\n  b.metal \\\n  in\\ c/outer.h \\\n  in\\ c/in$$er.h\n");
  outputOf("metal -c a.metal -MMD -MF rule -MT goal");
  EXPECT_EQ(load("rule"), "goal: \\\n  a.metal\n");
  EXPECT_EQ(outputOf("xcrun -sdk macosx metal -x metal '-Iin c' -DJIT -E -P -CC -C -H b.metal -w 2>&1 >/dev/null"),
            ". in c/outer.h\n.. in c/in$er.h\n");
}

TEST_F(Commands, AnswerProbes) {
  const auto version = [&](const std::string& flags) {
    return outputOf("echo __METAL_VERSION__ | xcrun -sdk macosx metal " + flags + " -E -x metal -P - | tail -1");
  };
  EXPECT_EQ(version(""), "320\n");
  EXPECT_EQ(version("-mmacosx-version-min=14.0"), "310\n");
  EXPECT_EQ(version("-std=macos-metal2.4 -mmacosx-version-min=14.0"), "240\n");
  EXPECT_EQ(outputOf("xcrun -sdk macosx --show-sdk-version"), "15.0\n");
  EXPECT_TRUE(contains(outputOf("\"$(xcrun -f metal)\" --version"), {"Metalloid", "4.0"}));
  EXPECT_TRUE(contains(outputOf("metal --help; metallib --help; xcrun --help"), {"-std=", "Links .air", "--find"}));
}

TEST_F(Commands, RecordSourcesOnlyWhenAsked) {
  EXPECT_FALSE(contains(outputOf("metal a.metal -o -"), {"x[i] * 3"}));
  EXPECT_TRUE(contains(outputOf("metal -frecord-sources a.metal -o -"), {"x[i] * 3"}));
}

TEST_F(Commands, WarnAsTheFlagsSay) {
  save("b.metal", "kernel void k() { int idle; }");
  EXPECT_EQ(outputOf("metal b.metal 2>&1"), "");
  EXPECT_TRUE(contains(outputOf("metal -Wall b.metal 2>&1"), {"b.metal:1:23: warning: unused variable"}));
  EXPECT_TRUE(contains(errorsOf("metal -Wall -Werror b.metal"), {"error: unused variable"}));
  save("c.metal", "kernel void k() {} fragment float4 paint() { return 0; }");
  EXPECT_TRUE(contains(outputOf("metal -Werror c.metal 2>&1"), {"warning: 'paint' cannot run"}));
  EXPECT_EQ(outputOf("metal -w c.metal 2>&1"), "");
}

TEST_F(Commands, ThatFailNameTheCauseAndLoseNothing) {
  save("bad.metal", "kernel void k(device float* x) {\n  x[0] = missing;\n}\n");
  save("old.air", "old");
  EXPECT_TRUE(contains(errorsOf("metal -c bad.metal -o old.air -MD"), {"bad.metal:2:10: error:", "missing"}));
  EXPECT_EQ(load("old.air"), "old");
  EXPECT_FALSE(exists("old.d"));
  for (const char* line :
       {"metal -c a.metal -o ./a.metal", "metal -c a.metal -MD -MF a.metal", "metal -M a.metal -o a.metal"})
    EXPECT_TRUE(contains(errorsOf(line), {"would overwrite the source"}));
  EXPECT_EQ(load("a.metal"), kernel("x[i] * 3"));

  const std::pair<const char*, const char*> mistakes[] = {
      {"metal", "no input files"},
      {"metal absent.metal", "cannot read 'absent.metal': No such file"},
      {"metal /dev/zero", "it is a device"},
      {"metal a.metal -o absent/a.metallib", "cannot write 'absent/a.metallib'"},
      {"metal a.metal -o .", "cannot write '.': Is a directory"},
      {"metal a.metal -o /dev/full", "No space left"},
      {"metal a.metal -o", "'-o' needs a value"},
      {"metal -c a.metal bad.metal -o a.air", "-o names one file"},
      {"metal -fquick a.metal", "unknown argument '-fquick'"},
      {"metal -std=metal4.1 a.metal", "the newest is metal4.0"},
      {"metal -fmetal-math-mode=quick a.metal", "invalid value 'quick'"},
      {"metallib a.metal", "a.metal: the data is not a Metalloid library"},
      {"xcrun metal-nothing", "unable to find utility \"metal-nothing\""}};
  for (const auto& [line, cause] : mistakes) EXPECT_TRUE(contains(errorsOf(line), {cause}));
}

TEST_F(Commands, CMakeFunctionEmbedsTheDefaultLibrary) {
  EXPECT_TRUE(same(apply(device->newDefaultLibrary()->autorelease(), "linked"), {8, 9, 12}));
}

} // namespace
} // namespace metalloid::test
