// What Apple's compiler refuses and Metalloid compiles: each is a warning at the user's line, which names a remedy.
#include "rig.hpp"

namespace metalloid::test {
namespace {

struct Case {
  const char* name;
  const char* text;
  const char* message = nullptr;
  unsigned since = 0; // the first language version that accepts it, if any does
};

MTL::LanguageVersion versionOf(unsigned number) { return MTL::LanguageVersion(number / 100 << 16 | number / 10 % 10); }

unsigned versionBefore(unsigned number) {
  constexpr unsigned all[] = {110, 120, 200, 210, 220, 230, 240, 300, 310, 320, 400};
  return std::ranges::find(all, number)[-1];
}

class Portability : public Rig {
protected:
  ~Portability() override { Metalloid::setCheckMode(Metalloid::CheckMode::Off); }

  // Also notes whether it compiled.
  std::string messagesOf(const std::string& source, const std::vector<std::string>& flags = {},
                         unsigned version = 320) {
    std::vector<const NS::Object*> strings(flags.size());
    std::ranges::transform(flags, strings.begin(), string);
    MTL::CompileOptions* options = safeMath();
    options->setLanguageVersion(versionOf(version));
    Metalloid::setWarningOptions(options, NS::Array::array(strings.data(), strings.size()));
    NS::Error* error = nullptr;
    compiles = bool(NS::TransferPtr(device->newLibrary(string(source), options, &error)));
    return message(error);
  }

  // The text is the third line.
  static std::string sourceOf(const std::string& text) {
    return text.starts_with('{')
               ? prelude + "kernel void k(device float* o, uint i [[thread_position_in_grid]]) " + text
               : prelude + text;
  }

  bool compiles = false;
};

struct Unportable : Portability, testing::WithParamInterface<Case> {};
using Portable = Unportable;

TEST_P(Unportable, IsAWarningAtItsLine) {
  const auto& [name, text, said, since] = GetParam();
  const std::string messages = messagesOf(sourceOf(text), {"-Werror"}, since ? versionBefore(since) : 320);
  EXPECT_TRUE(compiles) << messages;
  EXPECT_TRUE(
      contains(messages.substr(0, messages.find('\n')), {"program_source:3:", "warning: ", said, "[-Wportability]"}))
      << messages;
  if (since) EXPECT_EQ(messagesOf(sourceOf(text), {}, since), "");
}

TEST_P(Portable, GetsNoWarning) { EXPECT_EQ(messagesOf(sourceOf(GetParam().text)), ""); }

const Case conversions[] = {
    {"Initializer", "{ bfloat b = o[0]; }", "write bfloat(...)"},
    {"Literal", "{ bfloat b = 0.0; }", "write bfloat(...)"},
    {"Assignment", "void f(device bfloat* b) { *b = exp(*b); }", "write bfloat(...)"},
    {"Result", "bfloat f(float x) { return x; }", "write bfloat(...)"},
    {"Argument", "void f(bfloat); void g() { f(1.5f); }", "write bfloat(...)"},
    {"DefaultArgument", "void f(bfloat b = 1.5f) {}", "write bfloat(...)"},
    {"ConstructorsArgument", "struct S { S(bfloat) {} }; void f() { S s(1.5f); }", "write bfloat(...)"},
    {"Element", "constant bfloat table[] = {1.5f};", "write bfloat(...)"},
    {"Member", "struct S { bfloat b = 1.5f; };", "write bfloat(...)"},
    {"InAnInstance", "template <class T> T f(float x) { return x; } void g() { f<bfloat>(1); }", "write bfloat(...)"},
    {"MixedConstructor", "{ int4 v = int4(0, uint2(i), 0); }", "convert this 'uint2'"},
    {"Narrowing", "{ int2 v{i, i}; }", "cannot narrow 'uint' to 'int'"},
    {"PointerFromBits", "{ o = as_type<device float*>(ulong(i)); }", "use reinterpret_cast"},
    {"BitsFromPointer", "{ *o = as_type<ulong>(o); }", "use reinterpret_cast"},
    {"Uniform", "{ uniform<uint> u = i + 1; }", "make_uniform"},
};

const Case declarations[] = {
    {"ProgramScope", "constexpr int n = 1;", "add 'constant'"},
    {"InANamespace", "namespace a { static const int n = 1; }", "add 'constant'"},
    {"StaticMember", "template <class T> struct S { static constexpr int n = 1; };", "static member"},
    {"StaticLocal", "{ static const float taps[] = {1, 2}; }", "cannot be static"},
    {"ConstantLocal", "{ constant float scale = 2; }", "or in the constant address space"},
    {"ThreadgroupInAHelper", "void f() { threadgroup int n; }", "only a kernel"},
    {"ThreadgroupInAnInstance", "template <int N> void f() { threadgroup int n[N]; } void g() { f<1>(); }",
     "only a kernel"},
    {"ThreadgroupInALambda", "{ [] { threadgroup int n; }(); }", "only a kernel"},
    {"SpaceBehindATypedef", "typedef float F; void f(F* p) {}", "add 'thread'"},
    {"SpaceBehindAParameter", "template <class T> void f(T& x) {} void g(int x) { f(x); }", "add 'thread'"},
    {"SpaceInATypedef", "typedef float* P;", "add 'thread'"},
    {"SpaceOfAnArray", "void f(float (&a)[2]) {}", "add 'thread'"},
    {"Half", "{ uint half = i / 2; }", "'half' is a keyword"},
    {"Vertex", "struct S { int vertex; };", "'vertex' is a keyword"},
    {"Fragment", "void f(int fragment) {}", "'fragment' is a keyword"},
    {"RayData", "{ int ray_data = 0; }", "'ray_data' is a keyword"},
    {"Quad", "kernel void quad() {}", "reserves 'quad'"},
    {"WideVector", "struct float8 { float4 low, high; };", "reserves 'float8'"},
    {"Main", "int main() { return 0; }", "reserves 'main'"},
    {"LongLong", "{ long unsigned long n = i; }", "no 'long long'"},
    {"Noexcept", "{ *o = noexcept(i); }", "the operator 'noexcept'"},
    {"Label", "{ again: *o = 1; }", "no labels"},
};

const Case signatures[] = {
    {"Signed", "kernel void k(short2 p [[threads_per_grid]]) {}", "[[threads_per_grid]] is unsigned"},
    {"SignedMember", "struct S { int t [[thread_index_in_simdgroup]]; }; kernel void k(S s) {}", "is unsigned"},
    {"Axes", "kernel void k(uint a [[threads_per_grid]], uint2 b [[thread_position_in_grid]]) {}",
     "as many components"},
    {"Twice", "kernel void k(uint a [[threads_per_grid]], uint b [[threads_per_grid]]) {}", "repeats"},
    {"Alias", "kernel void k(uint a [[thread_execution_width]], uint b [[threads_per_simdgroup]]) {}", "repeats"},
    {"Pointers", "kernel void k(device float* constant& p) {}", "bare pointers"},
    {"LateAttribute", "kernel void k() [[host_name(\"j\")]] {}", "before the function"},
    {"CalledKernel", "kernel void j() {} kernel void k() { j(); }", "cannot be called"},
};

const Case overloads[] = {
    {"Dot", "{ *o = dot(o[0], o[1]); }", "no 'dot' for scalars; write x * y"},
    {"Normalize", "{ *o = fast::normalize(*o); }", "no 'normalize' for scalars"},
    {"Reduction", "{ *o = simd_sum(bfloat2(1)).x; }", "no 'simd_sum' for bfloat"},
    {"ThreadgroupFloat",
     "void f(threadgroup atomic_float* a) { atomic_fetch_sub_explicit(a, 1, memory_order_relaxed); }",
     "in threadgroup memory"},
    {"WideAtomic", "void f(device atomic_ulong* a) { atomic_fetch_max_explicit(a, 1, memory_order_relaxed); }",
     "only atomic_min_explicit"},
    {"Swizzle", "float2 f(float4 v) { return v.lo; }", "no component '.lo'"},
    {"PastAVector", "float f(float2 v) { return v[2]; }", "the last is 1"},
    {"PastAMatrix", "float4 f(float3x4 m) { return m[3]; }", "the last is 2"},
    {"PackedElement", "void f(device packed_float3& v) { device float& x = v[0]; }", "has no address"},
};

const Case versions[] = {
    {"FunctionConstant", "constant int n [[function_constant(0)]];", "[[function_constant]]", 120},
    {"Lane", "kernel void k(uint l [[thread_index_in_simdgroup]]) {}", "[[thread_index_in_simdgroup]]", 200},
    {"Shuffle", "{ *o = simd_shuffle(*o, 0); }", "'simd_shuffle'", 200},
    {"Sum", "{ *o = simd_sum(*o); }", "'simd_sum'", 210},
    {"FunctionPointer", "void f(); void g() { void (*p)() = f; }", "a function pointer", 210},
    {"Long", "{ unsigned long n = i; }", "'long'", 220},
    {"Int64", "{ *o = metal::int64_t(i); }", "'int64_t'", 220},
    {"HostName", "[[host_name(\"j\")]] kernel void k() {}", "[[host_name]]", 220},
    {"LongBuffer", "struct S { size_t n[2]; }; kernel void k(constant S& s) {}", "64-bit integers", 230},
    {"KernelAttribute", "[[kernel]] void k() {}", "[[kernel]]", 230},
    {"Matrix", "{ simdgroup_float8x8 m; }", "'simdgroup_float8x8'", 230},
    {"Recursion", "int f(int); int g(int n) { return f(n); } int f(int n) { return n ? g(n - 1) : 0; }", "recursion",
     240},
    {"Fill", "{ *o = simd_shuffle_and_fill_up(*o, 0, 1); }", "'simd_shuffle_and_fill_up'", 240},
    {"AtomicFloat", "void f(device atomic<float>* a) {}", "an atomic float", 300},
    {"Bfloat", "void f(device packed_bfloat3* b) {}", "'packed_bfloat3' needs language version 3.1, and this is 3.0",
     310},
    {"BfloatLiteral", "{ *o = 1.5bf; }", "a bfloat literal", 310},
    {"Builtin", "uint i [[thread_position_in_grid]];", "a built-in value at program scope", 310},
    {"Binding", "device float* constant x [[buffer(0)]];", "a binding at program scope", 320},
    {"Lambda", "template <class T> void f() { [] {}(); }", "a lambda", 320},
    {"Coherent", "kernel void k(coherent(device) device float* o) {}", "'coherent'", 320},
    {"Fence", "{ atomic_thread_fence(mem_flags::mem_device, memory_order_relaxed); }", "'atomic_thread_fence'", 320},
    {"AutoParameter", "template <auto N> void f() {}", "'auto'", 400},
    {"Deduction", "template <class T> struct S { S(T) {} }; void f() { S s(1); }", "deducing", 400},
    {"RequiredThreads", "[[required_threads_per_threadgroup(1, 1, 1)]] kernel void k() {}", "[[required_threads", 400},
};

const Case portable[] = {
    {"BfloatCasts", "{ bfloat b = bfloat(*o), c = 0, d = 1.0bf; b = (bfloat)*o + c * d; *o = b; }"},
    {"Constructors", "{ float4 v(float2(1), i, 1.0h); int2 w{1, short(i)}; half2 h{0.5, 1}; int4 x = int4(v); }"},
    {"Uniforms", "void f(uniform<int> a, constant int& b, int c) { uniform<int> x = a + b * 2, y = make_uniform(c); }"},
    {"Constants",
     "constant int n = 1; struct S { static constant constexpr int n = 1; }; void f() { constexpr int m = 1; }"},
    {"Sampler", "constexpr sampler s(filter::linear);"},
    {"Spaces", "typedef thread float F; template <class T> void f(thread T& x, F* p, thread float (&a)[2]) {}"},
    {"KernelByInstantiation",
     "template <int N> void k() { threadgroup int n[N]; } template [[kernel]] decltype(k<1>) k<1>;"},
    {"LocalNames", "{ float quad = 1, complex = 2, float8 = 3; }"},
    {"OwnOverload", "float length(float x) { return abs(x); } float f(float x) { return length(x); }"},
    {"PointersInAStructure", "struct S { device float* p; }; kernel void k(constant S& s) {}"},
    {"DeadIndex",
     "template <class V> float f(V v) { return sizeof v > 8 ? v[2] : 0; } float g() { return f(float2(1)); }"},
    {"ReferenceToAPointer", "void f(device float*& p) noexcept {}"},
    {"ConstructorInATemplate", "template <int N> void f(int n) { short2 v = short2(n, n); } void g() { f<1>(0); }"},
    {"LongLiteral", "{ *o = 1ull << 40; }"},
};

const auto byName = [](const auto& each) { return each.param.name; };
INSTANTIATE_TEST_SUITE_P(Conversions, Unportable, testing::ValuesIn(conversions), byName);
INSTANTIATE_TEST_SUITE_P(Declarations, Unportable, testing::ValuesIn(declarations), byName);
INSTANTIATE_TEST_SUITE_P(Signatures, Unportable, testing::ValuesIn(signatures), byName);
INSTANTIATE_TEST_SUITE_P(Overloads, Unportable, testing::ValuesIn(overloads), byName);
INSTANTIATE_TEST_SUITE_P(Versions, Unportable, testing::ValuesIn(versions), byName);
INSTANTIATE_TEST_SUITE_P(Sources, Portable, testing::ValuesIn(portable), byName);

TEST_F(Portability, TheLibraryNeedsItsHeader) {
  EXPECT_TRUE(contains(messagesOf("float f(float x) { return metal::sqrt(x); }"), {"include <metal_stdlib>"}));
  EXPECT_EQ(messagesOf("uint f(float4 v) { return as_type<uint>(v.x); }"), "");
}

TEST_F(Portability, IsAnErrorOnlyWhenThatIsAskedFor) {
  // The source that takes int8_t as char is compiled twice.
  for (const char* text : {"constexpr int n = 1;", "void f(device char* c) { device int8_t* p = c; }"}) {
    const std::string source = sourceOf(text);
    EXPECT_TRUE(contains(messagesOf(source, {"-Werror=portability"}), {"error: ", "[-Werror,-Wportability]"}));
    EXPECT_FALSE(compiles);
    EXPECT_TRUE(contains(messagesOf(source, {"-Werror=portability", "-Wno-error=portability"}), {"warning: "}));
    EXPECT_EQ(messagesOf(source, {"-Wno-portability"}), "");
    EXPECT_EQ(messagesOf(source, {"-w"}), "");
    Metalloid::setCheckMode(Metalloid::CheckMode::Strict);
    EXPECT_TRUE(contains(messagesOf(source), {"[-Werror,-Wportability]"}));
    EXPECT_EQ(messagesOf(source, {"-Wno-portability"}), "");
    Metalloid::setCheckMode(Metalloid::CheckMode::Off);
  }
  EXPECT_TRUE(contains(messagesOf("", {"-O2"}), {"'-O2' is not an option for warnings"}));
}

TEST_F(Portability, FindingsComeOnceEachAndInOrder) {
  const std::string messages = messagesOf(prelude + R"(template <int N> bfloat f() { return N * 0.5f; }
    long long g() { return f<1>() + f<2>(); })",
                                          {"-Werror=portability"});
  EXPECT_LT(messages.find("bfloat(...)"), messages.find("'long long'"));
  EXPECT_EQ(messages.find("bfloat(...)"), messages.rfind("bfloat(...)"));
  EXPECT_TRUE(contains(messages, {"'long long'"}));
}

TEST_F(Portability, AnUninitializedVariableIsRefusedOnlyOnRequest) {
  const std::string source = sourceOf("{ float sum; sum += *o; o[i] = sum; }");
  EXPECT_TRUE(contains(messagesOf(source, {"-Werror"}), {"warning: variable 'sum' is uninitialized"}));
  EXPECT_TRUE(compiles);
  for (const char* asking : {"-Wall", "-Wmost", "-Wuninitialized"})
    EXPECT_TRUE(contains(messagesOf(source, {asking, "-Werror"}), {"error: variable 'sum' is uninitialized"}))
        << asking;
  EXPECT_EQ(messagesOf(source, {"-Wno-uninitialized"}), "");
}

} // namespace
} // namespace metalloid::test
