// The parts of C++ that real kernels lean on.
#include "checking_rig.hpp"

namespace metalloid::test {
namespace {

using Cpp = CheckingRig;

TEST_F(Cpp, TemplatesLambdasAndUnions) {
  EXPECT_TRUE(holds(R"(
    template <class T> constexpr constant T twelve = T(12);
    template <int N> struct alignas(4 * N) Run { int x[N]; };
    template <class... T> auto sum(T... x) { if constexpr (sizeof...(x) == 0) return 0.5f; else return (x + ...); }
    union Word { uint whole; struct { ushort low, high; }; half2 halves; };
    struct Base { int x; int twice() const thread { return 2 * x; } };
    struct Derived : Base { int y; };)",
                    R"(
    SAME(twelve<half>, 12.0h);
    CHECK(alignof(Run<4>) == 16 && sum() == 0.5f && sum(n[1], 2, 3) == 6);
    Word word = {0x3C000000u + n[7]};
    CHECK(word.low == 7 && word.halves.y == 1);
    auto scaled = [&](auto x) { return x * n[2]; };
    SAME(scaled(float2(1, 2)), float2(2, 4));
    device Derived* stored = (device Derived*)memory;
    *stored = Derived{{n[4]}, 1};
    Base base = *stored;
    SAME(base.twice() + stored->x, 12);
    float filled[3] = {[0 ... 2] = 1.5f};
    SAME(filled[n[2]], 1.5f);)"));
}

TEST_F(Cpp, LoopPragmasKeepTheResult) {
  EXPECT_TRUE(holds(R"msl(
    #define UNROLLED _Pragma("clang loop unroll(full)")
    template <int N> int total(const device int* n) {
      int sum = 0;
      #pragma unroll (N / 2)
      for (int i = 0; i < N; ++i) sum += n[i];
      UNROLLED for (int i = 0; i < N; ++i) sum += n[i];
      #pragma unroll
      for (int i = 0; i < n[N]; ++i) sum += n[i];
      return sum;
    })msl",
                    "SAME(total<6>(n), 45);"));
}

TEST_F(Cpp, ProgramsMayAddToTheStandardNamespace) {
  EXPECT_TRUE(holds(R"(
    namespace metal {
    template <class...> using void_t = void;
    template <class T> struct is_empty : bool_constant<__is_empty(T)> {};
    METAL_FUNC bfloat sqrt(bfloat x) { return bfloat(__metal_sqrt(float(x), __METAL_MAYBE_FAST_MATH__)); }
    }
    float dot(float a, float b) { return a + b; })",
                    R"(
    CHECK(is_empty<true_type>::value && is_same_v<decltype(sqrt(4.0bf)), bfloat>);
    SAME(dot(2.0f, 3.0f), 5.0f);)"));
}

TEST_F(Cpp, ProgramsMayUseTheNamesThatMetal4Took) {
  EXPECT_TRUE(holds(R"(
    struct extents { int count; };
    template <class T> struct tensor { T* data; extents shape; };)",
                    R"(
    const tensor<constant int> view{table, {3}};
    SAME(view.data[view.shape.count], 3);)"));
}

TEST_F(Cpp, HeadersThatAreSharedWithTheHost) {
  EXPECT_TRUE(holds(R"(
    #include <simd/vector_types.h>
    #include <metal_numeric>
    #define NS_ENUM(Type, Name) enum Name : Type Name; enum Name : Type
    typedef NS_ENUM(int32_t, Slot) { SlotOfWeights = 2 };
    enum class Binding { Output = 5 };
    kernel void other(constant vector_float2* weights [[buffer(SlotOfWeights)]], device float* out [[buffer(Binding::Output)]]) {})",
                    "CHECK(Slot(n[2]) == SlotOfWeights && sizeof(MTLQuadTessellationFactorsHalf) == 12);"));
}

TEST_F(Cpp, TheStyleOfTranslators) {
  EXPECT_TRUE(holds(R"(
    using metal::uint;
    struct Zero { template <class T> operator T() && { return T{}; } };
    void copy(thread float *to, const metal::half threadgroup* from) { thread float *a = to, *b = a; *b = *from; })",
                    R"(
    const metal::uint2 guarded = n[0] ? metal::uint2(1u) : Zero();
    SAME(guarded, uint2(0));
    SAME(popcount(0xF00000000ULL * n[1]), 4ul);
    SAME(numeric_limits<remove_reference_t<decltype(*memory)>>::max(), uchar(255));
    SAME(numeric_limits<short4>::max(), short(32767));)"));
}

TEST_F(Cpp, MacrosOfTheProgramDoNotReachTheStandardLibrary) {
  library("#define T 1\n#define x }\n" + prelude + "kernel void k(device float4* a) { *a = clamp(*a, 0, T); }");
  EXPECT_TRUE(holds("#include <simd/simd.h>\n#include <TargetConditionals.h>\n", R"(
    SAME(matrix_float2x2(n[2]) * vector_float2(1, 2), simd::float2(2, 4));
    CHECK(TARGET_OS_OSX && !TARGET_OS_IOS);)"));
}

TEST_F(Cpp, ASourceMayComputeAnyNumberOfTables) {
  std::string tables = R"(
    struct Table { uint entry[8192]; };
    constexpr Table checksums(uint polynomial) {
      Table table{};
      for (uint i = 0; i < 8192; ++i) {
        uint sum = i;
        for (int bit = 0; bit < 8; ++bit) sum = sum & 1 ? polynomial ^ sum >> 1 : sum >> 1;
        table.entry[i] = sum;
      }
      return table;
    })";
  for (int i = 0; i < 14; ++i)
    tables +=
        "constexpr constant Table t" + std::to_string(i) + " = checksums(0xEDB88320 + " + std::to_string(i) + ");";
  EXPECT_TRUE(holds(tables, "CHECK(t0.entry[n[1]] == 0x77073096);"));
}

} // namespace
} // namespace metalloid::test
