// What Metal does not allow, and what Metalloid does not support: each is an error at the user's line.
#include "rig.hpp"

namespace metalloid::test {
namespace {

struct Refusal {
  const char* name;
  const char* text;
  const char* message;
};

class Refused : public Rig, public testing::WithParamInterface<Refusal> {
protected:
  void expectErrorOnLine(int line, const std::string& source) {
    const std::string messages = compileError(prelude + source);
    const size_t error = messages.find("error: "), start = messages.rfind('\n', error) + 1;
    EXPECT_TRUE(contains(messages.substr(start, messages.find('\n', error) - start),
                         {"program_source:" + std::to_string(line) + ":", GetParam().message}))
        << messages;
  }
};

using RefusedStatement = Refused;
using RefusedDeclaration = Refused;

TEST_P(RefusedStatement, NamesItsLineAndItsCause) {
  expectErrorOnLine(6, R"(struct S { int x; int own() const { return x; } int far() const device { return x; } };
    void take(thread float& x); template <class T> void any(thread T* p) {}
    kernel void k(device float* out, constant float* table, device S* stored) { float4 v = 0; S s; threadgroup float tile[4];
    )" + std::string(GetParam().text) +
                           "\n}");
}

TEST_P(RefusedDeclaration, NamesItsLineAndItsCause) { expectErrorOnLine(3, GetParam().text); }

const Refusal statements[] = {
    {"DeviceAsThread", "thread float* p = out;", "device address space cannot be used as one in the thread"},
    {"ThreadAsDevice", "float x; device float* p = &x;", "cannot initialize"},
    {"ConstantAsDevice", "const device float* p = table;", "cannot initialize"},
    {"CastBetweenSpaces", "out = (device float*)tile;", "threadgroup address space cannot be used"},
    {"ReferenceCastBetweenSpaces", "reinterpret_cast<thread int&>(*out) = 0;", "device address space cannot be used"},
    {"ReferenceArgument", "take(tile[0]);", "threadgroup address space cannot be used"},
    {"ThreadMethodOnDeviceObject", "stored->own();", "device address space cannot be used"},
    {"DeviceMethodOnThreadObject", "const S t = s; t.far();", "'const device S'"},
    {"PointerWithoutSpace", "float4* p = &v;", "a pointer needs an address space"},
    {"ReferenceWithoutSpace", "const S& r = s;", "a reference needs an address space"},
    {"CastWithoutSpace", "*(int*)&v = 1;", "a pointer needs an address space"},
    {"WriteToConstant", "*table = 1;", "read-only"},
    {"DeviceLocal", "device int x;", "cannot be in the device address space"},
    {"StaticLocal", "static int calls;", "must be in the constant address space"},
    {"ComputedStaticLocal", "static const float x = *out;", "needs a constant initializer"},
    {"ImplicitVectorConversion", "int4 w = v;", "cannot initialize"},
    {"MixedVectors", "v = v + half4(1);", "different types ('float4' and 'half4')"},
    {"SignedAndUnsignedVectors", "int2(1) + uint2(1);", "vectors of different types ('int2' and 'uint2')"},
    {"VectorAsScalar", "uint(uchar4(1));", "error: cannot convert the vector 'uchar4' to the scalar 'uint'"},
    {"TooFewComponents", "v = float4(v.xy, 1);", "expected 4 elements, have 3"},
    {"CastToAnotherLength", "half4 h = (half4)v.xy;", "expected 4 elements, have 2"},
    {"RepeatedTarget", "v.xx = 1;", "duplicate components"},
    {"ComponentPastTheEnd", "v.xy.z = 1;", "exceeds type"},
    {"PackedComponentPastTheEnd", "packed_float3 p; p.w = 1;", "exceeds type"},
    {"VectorCondition", "if (v > 0) return;", "'bool4' is not contextually convertible"},
    {"VectorChoice", "v = v > 0 ? v : -v;", "must be a scalar"},
    {"IncrementOfAValue", "(v + 1)++;", "not assignable"},
    {"HalfTimesBfloat", "*out = 1.0h * 1.0bf;", "'half' and 'bfloat'"},
    {"AsTypeOfAnotherSize", "as_type<half>(*out);", "as_type"},
    {"Double", "double x;", "'double' is not supported"},
    {"Goto", "goto end; end:;", "'goto' is not supported"},
    {"Assembly", "asm(\"trap;\");", "'asm' is not supported"},
    {"VariableLengthArray", "float a[int(*out)];", "length of an array must be known"},
    {"Delete", "delete out;", "'delete' is not supported"},
    {"Printf", "__builtin_printf(\"\");", "'__builtin_printf' is not supported"},
    {"KernelAsAName", "float kernel[9];", "'kernel' is a reserved word"},
    {"SpaceAsAName", "for (int thread = 0;;) {}", "'thread' is a reserved word"},
    {"PositionOfALocal", "uint i [[thread_position_in_grid]];", "belongs on a kernel's argument"},
    {"UnknownMathMode", "#pragma METAL fp math_mode(quick)", "expected math_mode"},
    {"Multisample", "texture2d_ms<float> image;", "multisample textures are unsupported"},
    {"RayTracing", "raytracing::ray r;", "ray tracing features are unsupported"},
};

const Refusal declarations[] = {
    {"MutableGlobal", "int counter;", "must be in the constant address space"},
    {"ThreadgroupGlobal", "threadgroup int counter;", "must be in the constant address space"},
    {"ConstantWithoutValue", "constant int x;", "must be initialized"},
    {"ResultWithoutSpace", "float* f(thread float* p) { return p; }", "a pointer needs an address space"},
    {"SecondParameterWithoutSpace", "void f(thread float* a, float& b) {}", "a reference needs an address space"},
    {"KernelAsAParameter", "void f(constant float* kernel [[buffer(0)]]) {}", "'kernel' is a reserved word"},
    {"Main", "kernel void main() {}", "cannot be named 'main'"},
    {"KernelResult", "kernel int k() { return 0; }", "must return void"},
    {"PlainArgument", "kernel void k(float x) {}", "must be a pointer or a reference"},
    {"ThreadArgument", "kernel void k(thread float* x) {}", "must be in the device, constant or threadgroup"},
    {"FloatPosition", "kernel void k(float i [[thread_position_in_grid]]) {}", "must be a uint or a ushort"},
    {"VectorIndex", "kernel void k(uint2 i [[thread_index_in_simdgroup]]) {}", "must be a uint or a ushort"},
    {"IndexTooLarge", "kernel void k(device int* a [[buffer(31)]]) {}", "from 0 to 30"},
    {"IndexTwice", "kernel void k(device int* a [[buffer(1)]], constant int& b [[buffer(1)]]) {}", "has the index 1"},
    {"IndexOfOtherKind", "kernel void k(threadgroup int* a [[buffer(0)]]) {}", "does not suit"},
    {"IndexMissing", "kernel void k(device int* a [[buffer]]) {}", "takes one argument"},
    {"NameTwice", "kernel void k() {} kernel void k(device int*) {}", "already named 'k'"},
    {"NameNotText", "[[host_name(3)]] kernel void k() {}", "needs a string literal"},
    {"ConstantIndexTwice", "constant int a [[function_constant(0)]], b [[function_constant(0)]];",
     "already has the index"},
    {"ConstantWithValue", "constant int a [[function_constant(0)]] = 1;", "cannot have an initializer"},
    {"ConstantArray", "constant int a[2] [[function_constant(0)]];", "must be a scalar or a vector"},
    {"GateNotAName", "kernel void k(device int* a [[function_constant(1)]]) {}", "needs the name"},
    {"Virtual", "struct S { virtual void f(); };", "'virtual' is not supported"},
    {"MultisampleArgument", "kernel void k(depth2d_ms<float> t [[texture(0)]]) {}", "textures are unsupported"},
    {"VertexFunction", "vertex float4 v() { return 0; }", "vertex functions are unsupported"},
    {"FragmentAttribute", "[[fragment]] void f() {}", "unsupported"},
    {"MultisampleMethod", "auto f(texture2d_ms<float> t) { return t.read(0); }", "textures are unsupported"},
    {"StageIn", "struct S { float x; }; kernel void k(S s [[stage_in]]) {}", "[[stage_in]] arguments are unsupported"},
    {"MeshInAKernel", "void f(mesh_grid_properties) {} kernel void k() { f({}); }", "object functions are unsupported"},
};

std::string nameOf(const testing::TestParamInfo<Refusal>& each) { return each.param.name; }
INSTANTIATE_TEST_SUITE_P(, RefusedStatement, testing::ValuesIn(statements), nameOf);
INSTANTIATE_TEST_SUITE_P(, RefusedDeclaration, testing::ValuesIn(declarations), nameOf);

using Messages = Rig;

TEST_F(Messages, ShowTheUsersTextAndMetalsWords) {
  EXPECT_TRUE(contains(compileError("kernel void k(device half* a) {\n  constant int* b = a;\n}"),
                       {"program_source:2:17: error:", "'constant int *'", "'device half *'",
                        "\n  constant int* b = a;\n                ^"}));
  EXPECT_TRUE(contains(compileError("void f(int __local_id) { __local_id(); __global_x; }"),
                       {"'__global_x'", "{ __local_id();"}));
}

TEST_F(Messages, WarnOfPositionsThatDifferInShape) {
  NS::Error* error = nullptr;
  device
      ->newLibrary(string("kernel void k(uint i [[thread_position_in_grid]], uint2 n [[threads_per_grid]]) {}"),
                   nullptr, &error)
      ->release();
  EXPECT_TRUE(contains(message(error), {":1:57: warning:", "all vectors of one length"}));
}

} // namespace
} // namespace metalloid::test
