// Built-in values and bindings at program scope, and indices that function constants decide.
#include "rig.hpp"

namespace metalloid::test {
namespace {

class ProgramScope : public Rig {
protected:
  MTL::FunctionConstantValues* slot(int value) {
    auto* values = MTL::FunctionConstantValues::alloc()->init()->autorelease();
    values->setConstantValue(&value, MTL::DataTypeInt, NS::UInteger(0));
    return values;
  }

  std::string failure(MTL::Library* from, const MTL::FunctionConstantValues* values) {
    NS::Error* error = nullptr;
    if (MTL::Function* function = from->newFunction(string("k"), values, &error))
      EXPECT_EQ(device->newComputePipelineState(function->autorelease(), &error), nullptr);
    return message(error);
  }

  static std::string bindingsOf(MTL::ComputePipelineState* state) {
    std::string text;
    const NS::Array* all = state->reflection()->bindings();
    for (size_t i = 0; i < all->count(); ++i)
      text += all->object<MTL::Binding>(i)->name()->utf8String() +
              std::to_string(all->object<MTL::Binding>(i)->index()) + " ";
    return text;
  }
};

TEST_F(ProgramScope, BuiltinValuesReachEveryFunction) {
  MTL::Buffer* out = output<uint32_t>(8);
  run(pipeline(prelude + R"(
    extern uint3 place [[thread_position_in_grid]];
    namespace group { static ushort2 size [[threads_per_threadgroup]]; }
    [[thread_index_in_simdgroup]] const uint lane;
    uint3 place [[thread_position_in_grid]];
    uint sum(const thread uint3& v) { return v.x + 4 * v[1]; }
    template <class T> T value() { return 100 * group::size.x + [] { return lane; }(); }
    kernel void k(device uint* out) { out[sum(place)] = value<uint>(); })"),
      {out}, size(4, 2), size(2, 2));
  EXPECT_TRUE(same(read<uint32_t>(out), {200, 201, 200, 201, 202, 203, 202, 203}));
}

TEST_F(ProgramScope, BindingsAreArgumentsOfTheKernelsThatReachThem) {
  MTL::Library* both = library(prelude + R"(
    struct Settings { int scale, offset; };
    device int* constant values [[buffer(0)]];
    const device int* constant readable [[buffer(0)]];
    constant Settings& settings [[buffer(2)]];
    threadgroup void* constant scratch [[threadgroup(1)]];
    texture2d<float> constant image [[texture(0)]];
    uint i [[thread_position_in_grid]];
    template <class T> T same(const constant T& x) { return x; }
    threadgroup int* tile() { return (threadgroup int*)scratch; }
    kernel void k(device int* extra) {
      tile()[i] = readable[i] * settings.scale;
      threadgroup_barrier(mem_flags::mem_threadgroup);
      same(values)[i] = tile()[2 - i] + extra[i];
    }
    kernel void plain(device int* out) { out[0] = 1; })");
  EXPECT_EQ(bindingsOf(pipeline(both)), "extra1 values0 settings2 scratch1 ");
  EXPECT_EQ(bindingsOf(pipeline(both, "plain")), "out0 ");
  MTL::Buffer* values = buffer(std::vector{1, 2, 3});
  run(pipeline(both), {values, buffer(std::vector{100, 200, 300}), buffer(std::vector{10, 0})}, size(3), size(3),
      [](auto* encoder) { encoder->setThreadgroupMemoryLength(16, 1); });
  EXPECT_TRUE(same(read<int>(values), {130, 220, 310}));
}

TEST_F(ProgramScope, FunctionConstantsGiveIndices) {
  MTL::Library* chosen = library(R"(
    constant int slot [[function_constant(0)]];
    constant ushort next = slot + 1;
    template <int N> kernel void f(device int* a [[buffer(slot)]], constant int& b [[buffer(next)]],
                                   device int* c [[buffer(slot + N)]], device int* d [[buffer(9)]]) { *a = b + *c; }
    template [[host_name("k")]] kernel decltype(f<2>) f<2>;)");
  EXPECT_EQ(bindingsOf(pipeline(chosen, "k", slot(20))), "a20 b21 c22 d9 ");
  MTL::Buffer *unused = output<int>(1), *out = output<int>(1);
  run(pipeline(chosen, "k", slot(1)), {unused, out, buffer(std::vector{4}), buffer(std::vector{30})}, size(1), size(1));
  EXPECT_TRUE(same(read<int>(out), {34}));
  EXPECT_TRUE(contains(failure(chosen, slot(29)), {"'c' the index 31", "from 0 to 30"}));
  EXPECT_TRUE(contains(failure(chosen, slot(-1)), {"'a' the index -1"}));
  EXPECT_TRUE(contains(failure(chosen, slot(8)), {"'b' the index 9, which 'd' has too"}));
}

TEST_F(ProgramScope, AConstantCannotBeComputedFromABinding) {
  MTL::Library* shifted = library("device int* constant all [[buffer(0)]]; device int* constant rest = all + 2;"
                                  "kernel void k() { *rest = 1; }");
  EXPECT_TRUE(contains(failure(shifted, slot(0)), {"'rest'", "reads a binding"}));
}

TEST_F(ProgramScope, MistakesAreRefusedByName) {
  const std::pair<const char*, const char*> mistakes[] = {
      {"uint i [[thread_position_in_grid]]; void f() { i = 1; }", "const-qualified"},
      {"uint i [[thread_position_in_grid]] = 1;", "cannot have an initializer"},
      {"float i [[thread_position_in_grid]];", "must be a uint or a ushort"},
      {"device int* p [[buffer(0)]];", "must be in the constant address space"},
      {"constant int x [[buffer(0)]];", "must be a pointer or a reference"},
      {"constant int n [[function_constant(0)]]; device int* constant p [[buffer(n)]];",
       "no function constant decides"},
      {"device int* constant p [[buffer(0)]]; kernel void k(constant int& x [[buffer(0)]]) { *p = x; }",
       "'p' has the index 0, as 'x' does in the kernel 'k'"},
      {"kernel void k(uint i [[thread_position_in_grid]], device int* p [[buffer(i)]]) {}", "needs a constant integer"},
      {"constant metal::sampler s [[texture(0)]]; kernel void k() { (void)s; }", "does not suit the type"}};
  for (const auto& [source, cause] : mistakes) EXPECT_TRUE(contains(compileError(source), {cause}));
}

} // namespace
} // namespace metalloid::test
