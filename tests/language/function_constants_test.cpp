// Function constants, and the constants that are computed from them.
#include "rig.hpp"

namespace metalloid::test {
namespace {

class FunctionConstants : public Rig {
protected:
  template <class T> void set(NS::UInteger index, MTL::DataType type, T value) {
    values->setConstantValue(&value, type, index);
  }

  std::vector<float> results(MTL::Library* from, size_t count) {
    MTL::Buffer* out = output<float>(count);
    run(pipeline(from, "k", values), {out, buffer(std::vector{100.0f})}, size(1), size(1));
    return read<float>(out);
  }

  std::string failure(const std::string& source) {
    NS::Error* error = nullptr;
    if (MTL::Function* function = library(prelude + source)->newFunction(string("k"), values, &error))
      EXPECT_EQ(device->newComputePipelineState(function->autorelease(), &error), nullptr);
    return message(error);
  }

  MTL::FunctionConstantValues* values = MTL::FunctionConstantValues::alloc()->init()->autorelease();
};

TEST_F(FunctionConstants, HaveAnyScalarOrVectorType) {
  MTL::Library* all = library(prelude + R"(
    static constant constexpr const short narrow [[function_constant(1700)]];
    constant float3 wide [[function_constant(2 + 1)]];
    namespace { constant bool2 flags [[function_constant(0)]]; }
    constant half absent [[function_constant(9)]];
    kernel void k(device packed_float4* out) {
      *out = float4(narrow, wide.z, flags.y, is_function_constant_defined(absent) + 2 * is_function_constant_defined(wide));
    })");
  set<int16_t>(1700, MTL::DataTypeShort, -7);
  set(3, MTL::DataTypeFloat3, std::array{1.0f, 2.0f, 3.0f, 0.0f});
  set(0, MTL::DataTypeBool2, std::array{false, true});
  EXPECT_TRUE(same(results(all, 4), {-7, 3, 1, 2}));
}

TEST_F(FunctionConstants, DerivedOnesMayLoopCopyAndCallMath) {
  MTL::Library* all = library(prelude + R"(
    constant int n [[function_constant(0)]];
    int factorial(int x) { int product = 1; while (x > 1) product *= x--; return product; }
    struct Plan { half scale; int steps[2]; constant int* source; };
    Plan planFor(int x) { Plan plan = {half(x), {1, 2}, &n}; plan.steps[x % 2] = factorial(x); return plan; }
    constant Plan plan = planFor(n), copy = plan;
    constant float2x2 turn = float2x2(n) * float2x2(1, 2, 3, 4);
    constant float grown = exp2(float(max(n, 2))) + sqrt(4.0f * copy.steps[0]);
    template <int K> constant int times = K * n;
    template <int K> struct Plus { static constant int value; };
    template <int K> constant int Plus<K>::value = K + n;
    kernel void k(device float* out) {
      for (float x : (float[]){copy.scale, float(copy.steps[1]), float(*copy.source), turn[1].x, grown, float(times<3>),
                               float(Plus<2>::value)}) *out++ = x;
    })");
  set(0, MTL::DataTypeInt, 5);
  EXPECT_TRUE(same(results(all, 7), {5, 120, 5, 15, 34, 15, 7}));
  set(0, MTL::DataTypeInt, 3);
  EXPECT_TRUE(same(results(all, 7), {3, 6, 3, 9, 10, 9, 5}));
}

TEST_F(FunctionConstants, ChooseBetweenArgumentsOfOneIndex) {
  MTL::Library* all = library(prelude + R"(
    constant int mode [[function_constant(0)]];
    constant bool asBits = mode == 0;
    template <class T> kernel void f(device T* out, const device T* real [[buffer(1), function_constant(mode)]],
                                     constant uint& bits [[buffer(1)]] [[function_constant(asBits)]]) {
      *out = mode ? *real : bits >> 23;
    }
    template [[host_name("k")]] kernel decltype(f<float>) f<float>;)");
  set(0, MTL::DataTypeInt, 2);
  EXPECT_TRUE(same(results(all, 1), {100}));
  set(0, MTL::DataTypeInt, 0);
  EXPECT_TRUE(same(results(all, 1), {133}));
}

TEST_F(FunctionConstants, ValueOfAnotherTypeIsRefused) {
  set(4, MTL::DataTypeFloat, 1.0f);
  EXPECT_TRUE(
      contains(failure("constant int count [[function_constant(4)]]; kernel void k(device int* a) { *a = count; }"),
               {"count", "type"}));
}

TEST_F(FunctionConstants, EndlessInitializerIsRefused) {
  set(0, MTL::DataTypeInt, 1);
  EXPECT_TRUE(contains(failure(R"(
    constant int n [[function_constant(0)]];
    int spin() { while (n) {} return 0; }
    constant int never = spin();
    kernel void k(device int* a) { *a = never; })"),
                       {"never", "limit of 2000000 steps"}));
}

} // namespace
} // namespace metalloid::test
