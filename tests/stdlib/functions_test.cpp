// The families of pure functions, by example: overloads, vectors, edges and constants.
#include "claims.hpp"

namespace metalloid::test {
namespace {

using Functions = Claims;

TEST_F(Functions, MixedArgumentsPickTheFloatingOverload) {
  require({"equal(fmin(1, 3 * one), 1.0f)", "equal(fmax(0, half(one)), 1.0h)", "equal(pow(3 * one, 2), 9.0f)",
           "equal(pow(2, 3 * one), 8.0f)", "equal(fmax(0, float4(-one, 2, -3, 4)), float4(0, 2, 0, 4))",
           "equal(clamp(int3(-5, 1, 5), 0, 2), int3(0, 1, 2))", "equal(mix(half2(2), half2(4), 0.5h), half2(3))",
           "equal(select(1, -1, uint(one) & 1), -1)", "equal(abs(bfloat(-one)), 1.0f)",
           "equal(precise::sqrt(half(4 * one)), 2.0f)", "equal(fast::max(0, one), 1.0f)", "equal(max(true, false), 1)",
           "equal(sqrt(packed_float3(one, 4, 9)), float3(1, 2, 3))"});
}

TEST_F(Functions, VectorsApplyToEachElement) {
  require({"equal(exp(v), float4(exp(v.x), exp(v.y), exp(v.z), exp(v.w)))",
           "equal(atan2(h, h.zxy), half3(atan2(h.x, h.z), atan2(h.y, h.x), atan2(h.z, h.y)))",
           "equal(ldexp(v, int4(1, 0, -1, 2)), float4(1, 2, -1.5, 17))", "equal(ilogb(h), int3(-1, 1, 1))",
           "equal(frexp(v, exponents), float4(0.5, 0.5, -0.75, 0.53125)) && equal(exponents, int4(0, 2, 2, 3))",
           "equal(modf(v, part), float4(0.5, 0, 0, 0.25)) && equal(part, float4(0, 2, -3, 4))",
           "equal(sincos(v, part), sin(v)) && equal(part, cos(v))", "equal(fma(h, h, h), half3(0.75, 6, 6))"},
          "float4 v = float4(0.5, 2, -3, 4.25) * one, part; half3 h = half3(v.xyz); int4 exponents;");
}

TEST_F(Functions, Edges) {
  require({"fract(-1e-10f * one) == 0x1.fffffep-1f", "fract(half(-1e-6f * one)) < 1", "fract(-0.25f * one) == 0.75f",
           "nextafter(one, 2.0f) == 1 + FLT_EPSILON", "nextafter(-one, 0.0f) == FLT_EPSILON / 2 - 1",
           "nextafter(one * FLT_MAX, INFINITY) == INFINITY", "nextafter(half(one - 1), -1.0h) == half(-0x1p-24f)",
           "signbit(nextafter(one - 1, -0.0f))", "isnan(nextafter(one, nan))", "fmedian3(nan, 2 * one, nan) == 2",
           "fmedian3(one, nan, 3.0f) == 1 || fmedian3(one, nan, 3.0f) == 3", "isnan(fmedian3(nan, nan, nan))",
           "fmax3(one, nan, 3.0f) == 3", "min3(one, -2.0f, nan) == -2", "ldexp(one, INT_MAX) == INFINITY",
           "ldexp(one, INT_MIN) == 0", "ilogb(one - 1) == FP_ILOGB0", "ilogb(nan) == FP_ILOGBNAN"});
}

TEST_F(Functions, APreciseSmallPowerIsTheNearestFloat) {
  require({"pow(x, 2) == x * x", "pow(x, 3) == x * x * x", "powr(x, 4) == x * x * x * x", "pow(x * x, 0.5f) == x",
           "pow(x * x * x * x, 0.75f) == x * x * x", "pow(0x1.b00002p4f * one, 1 / 3.0f) == 0x1.800002p1f"},
          "const float x = lane + one;");
}

TEST_F(Functions, FastMathKeepsInfinitiesAndRanges) {
  require({"tanh(100 * one) == 1", "tanh(-1e30f * one) == -1", "tanh(INFINITY * one) == 1", "exp(-INFINITY * one) == 0",
           "exp2(INFINITY * one) == INFINITY", "exp(one - 1) == 1", "log(one - 1) == -INFINITY",
           "near(cos(5000 * one), 0.15466841f)", "near(sin(-5000 * one), 0.98796644f)",
           "abs(sin(1e30f * one)) < 1.001f", "near(pow(-2 * one, 3 * one), -8.0f)", "pow(one - 1, one - 1) == 1",
           "pow(-3 * one, 2) == 9", "precise::sqrt(2 * one) == M_SQRT2_F",
           "precise::divide(5 * one, 3 * one) == 0x1.aaaaaap0f", "isinf(INFINITY * one) && isnan(nan)"},
          "", true);
}

TEST_F(Functions, Common) {
  require({"equal(clamp(float3(-one, 0.5, 9), 0.0f, 2.0f), float3(0, 0.5, 2))", "saturate(nan) == 0",
           "equal(precise::saturate(float2(-one, 3)), float2(0, 1))", "equal(fast::clamp(one, 2, 3), 2.0f)",
           "equal(sign(float4(-3 * one, 0, 7, nan)), float4(-1, 0, 1, 0))", "signbit(sign(-0.0f * one))",
           "equal(step(half3(one), half3(0, 1, 2)), half3(0, 1, 1))", "mix(2 * one, 6.0f, 0.25f) == 3",
           "equal(smoothstep(0.0f, 4 * one, float3(-1, 1, 5)), float3(0, 0.15625, 1))"});
}

TEST_F(Functions, Products24) {
  require({"equal(mul24(int2(-4000 * one, 7), int2(3000, 6)), int2(-12000000, 42))",
           "equal(mad24(0xFFFFFFu, 256 * uint(one), lane), 0xFFFFFF00 + lane)"});
}

TEST_F(Functions, RefuseWhatHasNoOverload) {
  const auto errorOf = [&](const std::string& call) {
    return compileError(prelude + "kernel void k(device float* x, device long* n) { " + call + "; }");
  };
  EXPECT_TRUE(contains(errorOf("max(0, *x)"), {":3:", "'max' is ambiguous"}));
  EXPECT_TRUE(contains(errorOf("simd_sum(*n)"), {":3:", "no matching function for call to 'simd_sum'"}));
  EXPECT_TRUE(contains(errorOf("simd_xor(*x)"), {":3:", "no matching function for call to 'simd_xor'"}));
}

TEST_F(Functions, Relational) {
  for (const std::string type : {"float", "half", "bfloat"})
    require({"equal(isnan(odd), bool4(0, 0, 0, 1))", "equal(isinf(odd), bool4(0, 0, 1, 0))",
             "equal(isfinite(odd), bool4(1, 1, 0, 0))", "equal(isnormal(odd), bool4(0, 1, 0, 0))",
             "equal(signbit(odd.xyz), bool3(1, 0, 1))", "!isnormal(numeric_limits<T>::denorm_min())",
             "equal(isordered(odd, odd.wzyx), bool4(0, 1, 1, 0))", "equal(isunordered(odd.xw, odd.yy), bool2(0, 1))",
             "equal(select(odd.xy, odd.zz, bool2(false, true)), odd.xz)", "any(isnan(odd)) && !any(isnan(odd.xyz))",
             "all(isfinite(odd.xy)) && !all(isfinite(odd.xyz))", "equal(not(isnan(odd.zw)), bool2(1, 0))"},
            "using T = " + type + "; const auto odd = vec<T, 4>(float4(-0.0f, 2, -INFINITY, nan) * one);");
}

TEST_F(Functions, Geometric) {
  require({"dot(a, b) == 11", "dot(3 * one, 2 * one) == 6", "equal(cross(a, b), float3(8, -6, 2))", "length(a) == 5",
           "length_squared(b) == 9", "distance(a, b) == sqrt(12.0f)", "distance_squared(a.xy, b.xy) == 8",
           "near(normalize(a), float3(0.6, 0.8, 0))", "near(fast::normalize(b), b / 3)",
           "equal(length(half2(300 * one, 400)), 500.0h)", "equal(faceforward(a, b, b), -a)",
           "equal(faceforward(a, b, -b), a)", "equal(reflect(b, float3(0, 4, 0)), float3(1, -2, 2))",
           "near(refract(float2(0.8, -0.6), float2(0, one), 0.75f), float2(0.6, -0.8))",
           "equal(refract(float2(0.8, -0.6), float2(0, one), 1.5f), float2(0))"},
          "const float3 a = float3(3, 4, 0) * one, b = float3(1, 2, 2) * one;");
}

TEST_F(Functions, Matrices) {
  require({"determinant(float2x2(m[0].xy, m[1].xy)) == 7", "determinant(half2x2(half2(one, 2), half2(3, 4))) == -2",
           "determinant(float3x3(m[0].xyz, m[1].xyz, m[2].xyz)) == 58", "determinant(m) == 208",
           "determinant(transpose(m)) == 208", "equal(transpose(float2x4(m[0], m[1]))[3], float2(5, -2))"},
          "const float4x4 m(float4(2, -1, 3, 5) * one, float4(1, 3, 0, -2), float4(-3, 1, 4, 2), float4(0, 2, 1, 3));");
}

TEST_F(Functions, PackingRoundsToEvenAndClamps) {
  require({"pack_float_to_unorm4x8(float4(-one, 0.5, 2, nan)) == 0x00FF8000",
           "pack_float_to_snorm4x8(float4(-2 * one, 0.5, 1, nan)) == 0x007F4081",
           "pack_half_to_unorm2x16(half2(one, 0.25)) == 0x4000FFFF",
           "pack_float_to_snorm2x16(float2(-one, 1)) == 0x7FFF8001",
           "pack_float_to_unorm10a2(float4(one, 0, 1, 0.5)) == 0xBFF003FF",
           "equal(pack_half_to_unorm565(half3(one, 0, 1)), ushort(0xF81F))",
           "pack_float_to_srgb_unorm4x8(float4(0.5 * one, 0.002, 1, 0.5)) == 0x80FF07BC",
           "equal(unpack_snorm4x8_to_float(0x007F8180 * uint(one)), float4(-1, -1, 1, 0))",
           "equal(unpack_unorm2x16_to_half(0xFFFF * uint(one)), half2(1, 0))",
           "near(unpack_unorm4x8_srgb_to_float(0x80FF0780 * uint(one)), float4(0.2158605, 0.0021247, 1, 0.5019608))"});
}

TEST_F(Functions, PackingUndoesUnpacking) {
  std::vector<std::string> claims{"pack_float_to_srgb_unorm4x8(unpack_unorm4x8_srgb_to_float(word)) == word",
                                  "pack_half_to_unorm4x8(unpack_unorm4x8_to_half(word)) == word",
                                  "pack_float_to_unorm565(unpack_unorm565_to_float(word)) == ushort(word)"};
  for (const std::string format : {"unorm4x8", "snorm4x8", "unorm2x16", "snorm2x16", "unorm10a2"})
    claims.push_back(std::string("pack_float_to_").append(format).append("(unpack_").append(format) +
                     "_to_float(word)) == word");
  // The most negative code is the one that does not come back.
  require(claims, "const uint word = lane * 0x9E3779B1 | 0x01010101;", true);
}

TEST_F(Functions, LimitsAndConstants) {
  require({"as_type<ushort>(numeric_limits<half>::max()) == 0x7BFF", "as_type<ushort>(MAXBFLOAT) == 0x7F7F",
           "as_type<uint>(numeric_limits<float>::lowest()) == 0xFF7FFFFF", "as_type<ushort>(HALF_MIN) == 0x0400",
           "as_type<ushort>(numeric_limits<bfloat>::infinity()) == 0x7F80", "isnan(numeric_limits<half>::quiet_NaN())",
           "as_type<ushort>(numeric_limits<half>::denorm_min()) == 1", "numeric_limits<const float>::max_digits10 == 9",
           "numeric_limits<long>::min() == long(1ul << 63)", "numeric_limits<long>::digits10 == 18",
           "numeric_limits<uchar>::digits == 8 && !numeric_limits<uchar>::is_signed", "numeric_limits<bool>::max()",
           "!numeric_limits<int>::has_infinity", "equal(M_PI_H, 3.140625h)", "equal(M_E_BF, bfloat(2.71875f))",
           "M_PI_F == acos(-one)", "near(M_LN10_F * M_LOG10E_F, one)", "near(M_2_SQRTPI_F, 2 * rsqrt(M_PI_F))",
           "isinf(HUGE_VALH) && isinf(HUGE_VALF)"});
}

TEST_F(Functions, ProgramsCanAddBfloatOverloadsThroughTheBuiltins) {
  auto* state = pipeline(prelude + R"(
    namespace metal {
    METAL_FUNC bfloat exp2(bfloat x) { return bfloat(__metal_exp2(float(x), __METAL_MAYBE_FAST_MATH__)); }
    METAL_FUNC bfloat simd_sum(bfloat x) { return bfloat(__metal_simd_sum(float(x))); }
    namespace fast { METAL_FUNC bfloat exp2(bfloat x) { return bfloat(__metal_exp2(float(x), __METAL_FAST_MATH__)); } }
    }
    kernel void k(device float* out, uint i [[thread_position_in_grid]]) {
      bfloat total = simd_sum(exp2(bfloat(i)));
      out[i] = float(total) + fast::exp2(total) + __metal_get_simdgroup_size(ushort());
    })");
  MTL::Buffer* out = output<float>(2);
  run(state, {out}, size(2), size(2));
  EXPECT_TRUE(same(read<float>(out), {43, 43}));
}

} // namespace
} // namespace metalloid::test
