// Scalar types, literals, and the modes of floating-point arithmetic.
#include "checking_rig.hpp"

namespace metalloid::test {
namespace {

using Scalars = CheckingRig;

TEST_F(Scalars, LiteralsHaveMetalsTypes) {
  EXPECT_TRUE(holds("template <class T> auto scaled(T x) { return x * 0.1 + 1e1; }", R"(
    SAME(1.5, 1.5f);
    SAME(16.h, half(n[16]));
    SAME(.5H, half(0.5f));
    SAME(0x1p-2h, half(0.25f));
    SAME(0x1.8p1, 3.0f);
    CHECK(is_same_v<decltype(2.5bf), bfloat> && float(2.5BF) == 2.5f);
    SAME(0x1bf + 0xE, 461);
    SAME(1'000.0, 1000.0f);
    SAME(scaled(n[0]), 10.0f);)"));
}

TEST_F(Scalars, HalfAndBfloatRoundAfterEveryOperation) {
  EXPECT_TRUE(holds(R"(
    half h = 2048 * n[1];
    SAME(h + 1.0h + 1.0h, h);
    SAME(h * 1.0f + 1, 2049.0f);
    bfloat b = bfloat(256 * n[1]);
    CHECK(float(b + 1.0bf + 1.0bf) == 256);
    SAME(b + 1.0f, 257.0f);)"));
}

TEST_F(Scalars, HalfAndBfloatConvertOnlyByCasts) {
  EXPECT_TRUE(holds("template <class To, class From> To cast(From x) { To y(x); return static_cast<To>(x) + y; }", R"(
    half h = 257 * n[1];
    CHECK(float(bfloat(h)) == 256 && float((bfloat)h) == 256);
    SAME(cast<half>(bfloat(n[3])), 6.0h);
    SAME(half2(bfloat2(h, 3)), half2(256, 3));
    SAME(half2(bfloat(n[5])), half2(5));
    CHECK(!is_convertible_v<half, bfloat> && !is_convertible_v<float, bfloat> && is_convertible_v<bfloat, float>);)"));
}

TEST_F(Scalars, BfloatBesideFloatPicksTheFloatOverload) {
  EXPECT_TRUE(holds("int pick(float, float) { return 1; } int pick(bfloat, bfloat) { return 2; }", R"(
    bfloat b = bfloat(n[1]);
    SAME(pick(b, 1.0f), 1);
    SAME(pick(b, b), 2);)"));
}

TEST_F(Scalars, AsTypeKeepsBits) {
  EXPECT_TRUE(holds("constexpr constant uint one = as_type<uint>(1.0f);", R"(
    SAME(as_type<uint>(float(n[1])), one);
    SAME(as_type<uchar4>(0x04030200 + n[1]), uchar4(1, 2, 3, 4));
    SAME(as_type<half2>(0x40003C00u), half2(1, 2));
    SAME(as_type<int4>(int3(n[1], 2, 3)).xyz, int3(1, 2, 3));
    SAME(as_type<uint>(packed_uchar4(n[1], 0, 0, 1)), 0x01000001u);)"));
}

TEST_F(Scalars, PragmaMakesArithmeticSafeUnderFastMath) {
  EXPECT_TRUE(holds(R"(
    float absorbed(float big) {
      #pragma METAL fp math_mode(safe)
      return (big + 1) - big;
    }
    #pragma METAL internals : enable
    #pragma METAL fp math_mode(safe)
    #pragma metal fp contract(off)
    template <class T> T unfused(T a, T c) { return a * a - c; })",
                    R"(
    SAME(absorbed(float(n[1] << 26)), 0.0f);
    SAME(unfused(4097.0f * n[1], 16785408.0f), 0.0f);)",
                    MTL::CompileOptions::alloc()->init()->autorelease()));
}

TEST_F(Scalars, MacrosTellTheVersionAndTheMode) {
  MTL::CompileOptions* options = safeMath();
  options->setLanguageVersion(MTL::LanguageVersion3_1);
  EXPECT_TRUE(holds("", "CHECK(__METAL_VERSION__ == 310 && __METAL__ && !__METAL_MAYBE_FAST_MATH__);", options));
  EXPECT_TRUE(holds("#if defined(__CUDA_ARCH__) || defined(__NVPTX__)\n#error\n#endif",
                    "CHECK(__METAL_VERSION__ == 320 && __METAL_MAYBE_FAST_MATH__ == __METAL_FAST_MATH__);",
                    MTL::CompileOptions::alloc()->init()->autorelease()));
}

} // namespace
} // namespace metalloid::test
