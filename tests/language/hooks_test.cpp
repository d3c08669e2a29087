// A test for each place where Metalloid reaches into Clang, so that a new LLVM shows which one it broke. Those of
// src/frontend/hooks bear the hook's name.
#include "checking_rig.hpp"
#include "sources.hpp"

#include <sstream>

namespace metalloid::test {
namespace {

// The source holds its checks, with no warning; or else it is refused with the message.
struct Hook {
  const char* name;
  std::string declarations;
  std::string body;
  const char* refusal = nullptr;
};

void PrintTo(const Hook& hook, std::ostream* stream) { *stream << hook.name; }

const std::string pair = "template <class, class> struct P {}; using T0 = int;";
const std::string large = "struct Large { uint v[100000]; };";

const Hook wrapped[] = {
    // hooks/language.cpp
    {"isSuperset", "struct S { int x; };", "S s = *(const device S*)(n + 3); CHECK(s.x == 3);"},
    {"typeForDeclarator", "struct S { int at() const device { return 1; } int at() const thread { return 2; } };",
     "S s; CHECK(((device S*)memory)->at() == 1 && s.at() == 2);"},
    {"declare", "", "threadgroup int tile[4]; threadgroup int* p = tile; p[n[2]] = 7; CHECK(tile[2] == 7);"},
    {"leaveUninitialized", "constant int unset [[function_constant(0)]];", "CHECK(unset == 0);"},
    {"checkConditional", "struct S { int x; };",
     "S s = {9}; CHECK((n[0] ? s : *(device S*)memory).x == 0);\n"
     "packed_int2 packed = n[1]; SAME(n[1] ? packed : int2(2), int2(1));"},
    {"addInitializer", "", "threadgroup int shared = n[5]; CHECK(shared == 5);"},
    {"constantValue", "",
     "int sum = 0; for (int i = 0; i < n[2]; ++i) { threadgroup int x = 3; sum += x++; } CHECK(sum == 6);"},
    {"initializeOnce",
     "int kept(int value) { threadgroup int x = value; threadgroup_barrier(mem_flags::mem_none); return x; }",
     "CHECK(kept(n[1]) == 1 && kept(n[2]) == 2);"},
    {"emitInitializer", "constant int unset [[function_constant(0)]]; constant int more = unset + 4;",
     "CHECK(more == 4);"},
    {"foldOperands", "constant int slot [[function_constant(0)]]; kernel void other(device int* x [[buffer(slot)]]) {}",
     "CHECK(slot == 0);"},
    {"parsedString", "", "constant char* text = \"ab\"; CHECK(text[n[1]] == 'b');"},
    {"addressOfString", "", "CHECK((n[1] ? \"ab\" : (constant char*)nullptr)[n[1]] == 'b');"},
    {"parsedBinary", "", "SAME(int2(n[1], 5) < 3, bool2(true, false));"},
    {"rebuiltBinary", "template <class T> auto below(T x) { return x < 3; }",
     "SAME(below(int2(n[1], 5)), bool2(true, false));"},
    {"builtinBinary", "struct S {}; bool operator<(S, S); template <class T> auto below(T x) { return x < 3; }",
     "SAME(below(int2(n[1], 5)), bool2(true, false));"},
    {"parsedPrefix", "", "SAME(!int2(n[0], 5), bool2(true, false));"},
    {"parsedPostfix", "", "float2 v = n[1]; v++; SAME(v, float2(2));"},
    {"rebuiltUnary", "template <class T> auto zero(T x) { return !x; }",
     "SAME(zero(int2(n[0], 5)), bool2(true, false));"},
    {"builtinUnary", "struct S {}; bool operator!(S); template <class T> auto zero(T x) { return !x; }",
     "SAME(zero(int2(n[0], 5)), bool2(true, false));"},
    {"planInitialization", "", "SAME(static_cast<int2>(float2(n[1], 2.5f)), int2(1, 2));"},
    {"initialize", "", "int4 v(int2(n[1], 2), 3, float(n[4])); CHECK(v.x == 1 && v.w == 4);"},
    {"copyInitialize", "int2 made(float x) { return {x, 2}; }", "CHECK(made(n[3]).x == 3);"},
    {"parsedValueParameter", "struct S { int x; }; template <S s> int own() { return s.x; }",
     "CHECK(own<S{3}>() == 3);"},
    {"rebuiltValueParameter",
     "struct S { int x; }; template <class T> struct Outer { template <T t> static int own() { return t.x; } };",
     "CHECK(Outer<S>::own<S{3}>() == 3);"},
    {"isStructural", "struct S { int x; ~S() = default; }; template <S s> int own() { return s.x; }",
     "CHECK(own<S{3}>() == 3);"},
    {"subscript", "\n#include <metal_tensor>\ntemplate <class T> int at(T t, int x) { return t[x, 1]; }",
     "auto t = tensor(n, extents<int, 4, 2>()); CHECK(t[1, 1] == 5 && at(t, 2) == 6);"},
    {"isAggregate", "int sum(int2 v) { return v.x + v.y; } int sum(int, int);", "CHECK(sum({n[1], 2}) == 3);"},
    {"prepareSplat", "", "int2 v = n[1] == 1; CHECK(v.x == 1 && v.y == 1);"},
    {"parsedMember", "", "packed_int3 v(n[1], 2, 3); SAME(v.zx, int2(3, 1));"},
    {"rebuiltMember", "template <class T> auto ends(T v) { return v.zx; }",
     "SAME(ends(packed_int3(n[1], 2, 3)), int2(3, 1));"},
    {"overloadedCall", "template <class T, int N> T last(vec<T, N> v) { return v[N - 1]; }",
     "CHECK(last(packed_int3(1, 2, n[3])) == 3);"},
    {"isBitVector", "", "CHECK(sizeof(bool4) == 4);"},
    {"valueType", "", "bool2 all[2] = {}; all[n[1]].y = true; CHECK(((thread uchar*)all)[3] == 1);"},
    {"memoryType", "", "((device bool4*)memory)[n[1]] = bool4(true); CHECK(memory[3] == 0 && memory[7] == 1);"},
    {"accessType", "", "memory[2] = n[1]; SAME(*(device bool4*)memory, bool4(false, false, true, false));"},
    {"localValue", "", "constexpr bool2 v = bool2(false, true); CHECK(v[n[1]] && !v[n[0]]);"},
    {"movedType", "", "*(device bool3*)memory = int3(n[1], 0, 1) != 0; CHECK(memory[0] == 1 && memory[2] == 1);"},
    // hooks/folding.cpp
    {"foldConversion", "", "constexpr int most = int(1e10f); CHECK(most == INT_MAX && uchar(-1.0f) == 0);"},
    {"foldDivision", "#pragma clang diagnostic ignored \"-Wdivision-by-zero\"\n", "CHECK(7 / 0 == n[7] / n[0]);"},
    {"foldComponent", "constant int4 four = int4(1, 2, 3, 4); constant int past = four[5] + 6;",
     "const int2 v = int2(5, 6); int2 w = v; w[2] = 9;\n"
     "CHECK(four[4] + 1 == 1 && v[-1] == 0 && v[1] == 6 && past == 6); SAME(w, v);"},
    // hooks/growth.cpp. Without the first, this takes minutes.
    {"quoteText", "#define TEXT(x) #x\n#define QUOTE(x) TEXT(x)\n",
     "CHECK(sizeof(" + repeated("QUOTE(", 22) + "\"\"" + repeated(")", 22) + ") == (2 << 22) - 1);"},
    {"makeInstance", pair + chain("using T# = P<T@, T@>;", 20), "", "limit of 524288 parts"},
    {"makeSignature", pair + chain("using T# = void (*)(T@, T@);", 20), "", "limit of 524288 parts"},
    {"makeVectorType", "using Long = vec<int, 5000>;", "", "limit of 4096 components"},
    {"completeClass", "", "auto l0 = [] {};" + chain("auto l# = [l@, copy = l@] {};", 30), "limit of 65536 members"},
    {"defineConstructor", "struct S0 { int x; S0() : x(1) {} };" + chain("struct S# { S@ a, b; };", 15), "S15 s;",
     "constructor makes more than the limit of 65536 members"},
    {"findBody",
     "constexpr void f0() {}" + chain("constexpr void f#() { f@(), f@(); }", 17) +
         chain("static_assert((f17(), #));", 100),
     "", "limit of 12000000 operations"},
    {"moveValue",
     "constexpr uint f(uint x) { for (int i = 0; i < 100000; ++i) x = 5 * x + 1; return 1; }" +
         chain("static_assert(f(#));", 1000),
     "", "limit of 12000000 operations"},
    {"makeArgument", "template <class T, T...> using None = int; using S = __make_integer_seq<None, int, 1 << 30>;", "",
     "limit of 4096 arguments"},
    {"useDefaultArgument", "int f0();" + chain("int f#(int = f@(), int = f@());", 18), "", "limit of 65536 others"},
    {"useMemberInitializer", "struct S0 { int x = 1; };" + chain("struct S# { int x = S@{}.x + S@{}.x; };", 11), "",
     "limit of 65536 others"},
    {"lengthenList", "struct Huge { char v[1 << 25]; }; enum { size = sizeof(Huge{{[(1 << 25) - 1] = 1}}) };", "",
     "limit of 16777216 elements"},
    {"makeArray",
     large + "constexpr uint f() { for (int i = 0; i < 200; ++i) Large{}.v[0], [] { Large l = {}; l.v[99999] = 1; }(); "
             "return 1; }"
             "static_assert(f());",
     "", "limit of 10000000 elements"},
    {"makeStructure",
     "struct S0 { int x; };" + chain("struct S# { S@ a, b; };", 10) +
         "constexpr int f() { for (int i = 0; i < 5000; ++i) { S10 s = {}; } return 1; } static_assert(f());",
     "", "limit of 10000000 elements"},
    {"assignValue",
     large + "constexpr uint f() { Large l = {}; l.v[99999] = 1; for (int i = 0; i < 200; ++i) { Large copy = l; } "
             "return 1; }"
             "static_assert(f());",
     "", "limit of 10000000 elements"},
    {"endEvaluation",
     large + "constexpr uint f(int x) { Large l = {}; l.v[99999] = x; return l.v[99999]; }" +
         chain("static_assert(f(#) == #);", 110),
     "CHECK(f(n[2]) == 2);"}};

const Hook others[] = {
    // The preprocessor's callbacks, and the rewriting of tokens.
    {"TokenWatcher", "#define D(x) x; x\n" + repeated("D(", 22) + repeated(")", 22), "", "limit of 8000000 tokens"},
    {"MacroExpansionCallback", "#define M0\n" + chain("#define M# M@ M@", 24) + "M24", "", "limit of 8000000 tokens"},
    {"FileSystem", "#include \"/dev/zero\"\n", "", "not supported"},
    {"PragmaHandler", "#pragma METAL fp contract(sometimes)\n", "", "after '#pragma METAL fp'"},
    {"AddressSpaceKeywords", "",
     "CHECK(!is_same_v<device int*, threadgroup int*> && !is_same_v<constant int*, const thread int*>);"},
    {"LiteralSuffixes", "", "SAME(1.5, 1.5f); SAME(1.5h, half(1.5f)); SAME(1.5bf, bfloat(1.5f)); SAME(1ll, 1l);"},
    {"AttributeAnnotations", "kernel void other(device int* x [[buffer(40)]]) {}", "", "from 0 to 30"},
    // Sema's callbacks and state, and the changes to the syntax tree.
    {"InstantiationCallback", "template <class... T> struct S : S<T..., T...> {}; constant S<int> s = {};", "",
     "limit of 4096 arguments"},
    {"SubstitutionCallback", "template <class T> using D0 = T;" + chain("template <class T> using D# = D@<D@<T>>;", 18),
     "", "limit of 131072 substitutions"},
    {"InitializerListTemplate", "",
     "auto list = {n[1], n[2]}; CHECK(is_same_v<decltype(list), initializer_list<int>>);"},
    {"Int8Typedef", "#pragma clang diagnostic ignored \"-Wunused\"\nstatic_assert(is_same_v<int8_t, char>); missing x;",
     "", "static assertion"},
    {"ShiftCountMask", "constexpr uint up(uint x, int count) { return x << count; }",
     "constexpr uint x = up(1, 33); CHECK(x == 2);"},
    {"MethodConfinedToItsSpace", "struct S { void f() device {} };", "S s; s.f();", "'device S'"},
    {"ArrayParameterDecay", "int second(const device int all[4]) { return all[1]; }", "CHECK(second(n) == 1);"},
    {"BuiltinVariableType", "constant uint2 place [[thread_position_in_grid]];",
     "CHECK(is_same_v<decltype(place), const uint2>);"},
    // The consumer.
    {"DeferredDeclarations", "template <class T> T twice(T x) { return 2 * x; }", "CHECK(twice(clz(n[1])) == 62);"},
    {"StaticMemberInstantiation",
     "template <int N> struct S { static constant int all[2]; }; template <int N> constant int S<N>::all[2] = {N, 2 * "
     "N};",
     "CHECK(S<3>::all[n[1]] == 6);"},
    {"ClassDefinition", "struct S0 {};" + chain("struct L# : S@ {}; struct R# : S@ {}; struct S# : L#, R# {};", 19), "",
     "limit of 1048576 bases"},
    {"SkippedBody", "float4 texel(texture2d_ms<float> from) { return from.read(0); }", "CHECK(n[1] == 1);"},
    // The messages.
    {"TypeNamesInMessages", "template <class T> void f(T x) { x.missing(); }", "f((device vec<half, 3>*)memory);",
     "'device half3 *'"},
    {"PhrasesInMessages", "", "int2(1) + uint2(1);",
     "the operands are vectors of different types ('int2' and 'uint2')"},
    // The options.
    {"TargetLayout", "",
     "CHECK(sizeof(long) == 8 && sizeof(size_t) == 8 && char(-n[1]) < 0 && alignof(float3) == 16);"},
    {"LanguageStandard", "", "CHECK(__cplusplus == 201703);"},
    {"NoRtti", "struct S {}; bool f(thread S* s) { return typeid(s) == typeid(s); }", "", "typeid"},
    {"NoBuiltinFunctions", "extern \"C\" int labs(long) { return 7; }", "CHECK(labs(-n[1]) == 7);"},
    {"NoLaxVectorConversions", "", "int4 v = float4(1);", "cannot initialize"},
    {"NoExcessPrecisionOfHalf", "", "half x = 2048 * n[1], one = n[1]; CHECK(x + one + one == 2048);"},
    {"NoExcessPrecisionOfBfloat", "", "bfloat x = 256 * n[1], one = n[1]; CHECK(x + one + one == 256);"},
    {"FloatingPointPragmas", "float f(float x) {\n#pragma METAL fp math_mode(safe)\n return x + 1e10f - 1e10f; }",
     "CHECK(f(n[1]) == 0);"},
    {"NoStrictReturn", "#pragma clang diagnostic ignored \"-Wreturn-type\"\nint f(device uchar* p) { *p = 1; }",
     "f(memory); CHECK(*memory == 1);"},
    {"NoDebugPragmas", "#pragma clang __debug crash\n", "CHECK(n[1] == 1);"},
    {"BracketDepth", "", "CHECK(" + repeated("(", 500) + "n[1]" + repeated(")", 500) + ");"},
    {"VariableLengthArrays", "", "int all[n[2]];", "must be known when the source is compiled"},
    {"QuietAboutWhatMetalAllows", "struct S { int a, b; }; const constant int some[] = {[1] = 5};",
     "S s = {.b = some[n[1]]}; CHECK(s.b == 5);"}};

class Hooks : public CheckingRig, public testing::WithParamInterface<Hook> {};

TEST_P(Hooks, Works) {
  const auto& [name, declarations, body, refusal] = GetParam();
  const std::string source =
      prelude + declarations +
      "\n#define CHECK(...) (void)(__VA_ARGS__)\n#define SAME(...) [](auto, auto) {}(__VA_ARGS__)\n"
      "kernel void k(const device int* n, device uchar* memory) {" +
      body + "}";
  if (refusal) {
    EXPECT_TRUE(contains(compileError(source), {refusal}));
    return;
  }
  NS::Error* warnings = nullptr;
  MTL::CompileOptions* options = MTL::CompileOptions::alloc()->init()->autorelease();
  Metalloid::setWarningOptions(options, NS::Array::array(string("-Wno-portability")));
  EXPECT_TRUE(NS::TransferPtr(device->newLibrary(string(source), options, &warnings)));
  EXPECT_EQ(message(warnings), "");
  EXPECT_TRUE(holds(declarations, body));
}

std::string nameOf(const testing::TestParamInfo<Hook>& each) { return each.param.name; }
INSTANTIATE_TEST_SUITE_P(Wrapped, Hooks, testing::ValuesIn(wrapped), nameOf);
INSTANTIATE_TEST_SUITE_P(Other, Hooks, testing::ValuesIn(others), nameOf);

TEST(WrappedHooks, EachHaveATest) {
  std::istringstream names(METALLOID_HOOKS);
  size_t count = 0;
  for (std::string name; names >> name; ++count) EXPECT_EQ(std::ranges::count(wrapped, name, &Hook::name), 1) << name;
  EXPECT_EQ(count, std::size(wrapped));
}

} // namespace
} // namespace metalloid::test
