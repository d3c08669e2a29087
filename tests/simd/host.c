// The functions of <simd/simd.h>, in the spelling that C, C++ and Objective-C share. Each compiler builds this file.
#include "../support/expect.h"

#include <simd/simd.h>

#ifdef __cplusplus
#include <algorithm>
#include <vector>
#endif

#define EXPECT_LANES(got, Type, ...) EXPECT(simd_equal(got, (Type){__VA_ARGS__}))
#define EXPECT_NEAR(got, Type, ...) EXPECT(simd_distance(got, (Type){__VA_ARGS__}) < 1e-5)

static void vectorsHaveComponentsAndArithmetic(void) {
  vector_float3 v = {1, 2, 3};
  const simd_float4 first = {7}, all = 7.0F;
  v.y += 10;
  v[2] = -v.z;
  v = 2 * v + v / 2 - 1;
  EXPECT_LANES(v, simd_float3, 1.5, 29, -8.5);
  EXPECT_LANES(first, simd_float4, 7, 0, 0, 0);
  EXPECT_LANES(all, simd_float4, 7, 7, 7, 7);
  EXPECT_LANES((simd_make_uint2(5, 12) << 1 | 1) % 7, simd_uint2, 4, 4);
  EXPECT_LANES(v < 2, simd_int3, -1, 0, -1);

  float scalars[6] = {0, 1, 2, 3, 4, 5};
  *(simd_packed_float4*)(scalars + 1) *= all;
  EXPECT(scalars[0] == 0 && scalars[1] == 7 && scalars[4] == 28 && scalars[5] == 5);
#ifdef __clang__
  v.xz = all.ww + v.yx;
  EXPECT_LANES(v.zyx, simd_float3, 8.5, 29, 36);
#endif
}

static void constructorsJoinAndResize(void) {
  const simd_int2 pair = simd_make_int2(1, 2);
  EXPECT_LANES(simd_make_int4(pair, pair), simd_int4, 1, 2, 1, 2);
  EXPECT_LANES(simd_make_int4(9, pair, 8), simd_int4, 9, 1, 2, 8);
  EXPECT_LANES(simd_make_int4(simd_make_int3(7, pair), 8), simd_int4, 7, 1, 2, 8);
  EXPECT_LANES(simd_make_int4(pair), simd_int4, 1, 2, 0, 0);
  EXPECT_LANES(simd_make_float2(simd_make_float4(1, 2.0, 3.0F, 4)), simd_float2, 1, 2);
  EXPECT_LANES(vector4(vector3(1.0F, 2.0F, 3.0F), 4), simd_float4, 1, 2, 3, 4);
  EXPECT(simd_make_int8(simd_make_int4(pair), simd_make_int4(pair))[5] == 2);
}

static void commonFunctions(void) {
  const simd_float4 v = {-1.25, 0, 0.5, 3};
  EXPECT_LANES(simd_abs(v), simd_float4, 1.25, 0, 0.5, 3);
  EXPECT_LANES(simd_clamp(v, 0, 1), simd_float4, 0, 0, 0.5, 1);
  EXPECT_LANES(simd_sign(v), simd_float4, -1, 0, 1, 1);
  EXPECT_LANES(simd_fract(v), simd_float4, 0.75, 0, 0.5, 0);
  EXPECT_LANES(simd_step(0.5F, v), simd_float4, 0, 0, 1, 1);
  EXPECT_LANES(simd_smoothstep(0, 2, v), simd_float4, 0, 0, 0.15625, 1);
  EXPECT_LANES(simd_mix(v, v + 4, 0.25F), simd_float4, -0.25, 1, 1.5, 4);
  EXPECT_LANES(simd_min(v, NAN), simd_float4, -1.25, 0, 0.5, 3);
  EXPECT_LANES(simd_fast_rsqrt(simd_make_double2(4, 16)), simd_double2, 0.5, 0.25);
  EXPECT(simd_fract(-1e-20F) < 1 && simd_clamp(5.0F, 0.0F, 1.0F) == 1);
  EXPECT(simd_reduce_add(v) == 2.25 && simd_reduce_min(v) == -1.25 && vector_reduce_max(v) == 3);
  EXPECT_LANES(simd_max(simd_make_uchar2(200, 3), simd_make_uchar2(100, 4)), simd_uchar2, 200, 4);
  EXPECT_LANES(simd_abs(simd_make_long3(-5, 6, 0)), simd_long3, 5, 6, 0);
  EXPECT(simd_reduce_min(simd_make_short3(4, 5, 6)) == 4);
}

static void logicAndConversions(void) {
  const simd_float4 v = {-1.5, 2.5, 300, NAN};
  EXPECT(simd_any(v > 100) && !simd_all(v > -2) && simd_all(simd_make_float3(v) > -2));
  EXPECT(!simd_any(simd_make_uint2(1, 2)) && simd_any(simd_make_uint2(1, 1U << 31)));
  const simd_float4 numbers = simd_select(v, 0, v != v);
  EXPECT_LANES(numbers, simd_float4, -1.5, 2.5, 300, 0);
  EXPECT_LANES(simd_bitselect(numbers, -numbers, INT32_MIN), simd_float4, 1.5, -2.5, -300, 0);
  EXPECT_LANES(simd_double(simd_int(numbers)), simd_double4, -1, 2, 300, 0);
  EXPECT_LANES(simd_int_rte(numbers), simd_int4, -2, 2, 300, 0);
  EXPECT_LANES(simd_uchar_sat(v), simd_uchar4, 0, 2, 255, 0);
  EXPECT_LANES(simd_long_sat((simd_ulong3){UINT64_MAX, 5, 0}), simd_long3, INT64_MAX, 5, 0);
}

static void mathAndGeometry(void) {
#ifdef __cplusplus
  using namespace simd;
#endif
  const simd_float3 a = {3, 0, 4}, up = {0, 1, 0};
  EXPECT_NEAR(sqrt(a * a), simd_float3, 3, 0, 4);
  EXPECT_NEAR(pow(a, 2) + floor(a / 2) + fma(a, a, up) + cos(0 * a), simd_float3, 20, 2, 35);
  EXPECT(sqrt(16) == 4 && pow(2, 3.0F) == 8 && fabs(-2.5) == 2.5);
  EXPECT(simd_dot(a, a) == 25 && simd_length(a) == 5 && simd_norm_one(-a) == 7 && simd_norm_inf(-a) == 4);
  EXPECT_NEAR(vector_normalize(a), simd_float3, 0.6F, 0, 0.8F);
  EXPECT_LANES(simd_cross(a, up), simd_float3, -4, 0, 3);
  EXPECT_LANES(simd_cross(simd_make_float2(2, 0), simd_make_float2(0, 3)), simd_float3, 0, 0, 6);
  EXPECT_LANES(simd_project(a + up, 2 * up), simd_float3, 0, 1, 0);
  EXPECT_LANES(simd_reflect(a - up, up), simd_float3, 3, 1, 4);
  EXPECT_NEAR(simd_refract(simd_make_float3(0.8F, -0.6F, 0), up, 0.75F), simd_float3, 0.6F, -0.8F, 0);
  EXPECT_LANES(simd_refract(simd_make_float3(0.8F, -0.6F, 0), up, 2), simd_float3, 0, 0, 0);
}

static void matrices(void) {
  const simd_float3x2 wide = simd_matrix_from_rows(simd_make_float3(1, 2, 3), simd_make_float3(4, 5, 6));
  EXPECT_LANES(wide.columns[2], simd_float2, 3, 6);
  EXPECT_LANES(simd_mul(wide, simd_make_float3(1, 0, 2)), simd_float2, 7, 16);
  EXPECT_LANES(simd_mul(simd_make_float2(1, 2), wide), simd_float3, 9, 12, 15);
  const matrix_float2x2 small = matrix_multiply(wide, simd_transpose(wide)), wanted = {{{14, 32}, {32, 77}}};
  EXPECT(simd_equal(small, wanted) && simd_determinant(small) == 54 && simd_trace(small) == 91);
  EXPECT(simd_equal(simd_sub(simd_mul(3, small), small), simd_add(small, small)));
  EXPECT(!simd_almost_equal_elements(small, simd_mul(1.1F, small), 1));
  EXPECT(simd_almost_equal_elements_relative(small, simd_mul(1.1F, small), 0.11F));

  const simd_double2x2 two = {{{1, 2}, {3, 5}}};
  const simd_double3x3 three = {{{2, 0, 1}, {1, 3, 2}, {1, 1, 4}}};
  const simd_double4x4 four = {{{1, 3, 5, 9}, {1, 3, 1, 7}, {4, 3, 9, 7}, {5, 2, 0, 9}}};
  EXPECT(simd_determinant(two) == -1 && simd_determinant(three) == 18 && simd_determinant(four) == -376);
  EXPECT(simd_almost_equal_elements(simd_mul(two, simd_inverse(two)), matrix_identity_double2x2, 1e-12));
  EXPECT(simd_almost_equal_elements(simd_mul(three, simd_inverse(three)), matrix_identity_double3x3, 1e-12));
  EXPECT(simd_almost_equal_elements(simd_mul(four, matrix_invert(four)), matrix_identity_double4x4, 1e-12));
  EXPECT(simd_determinant(simd_diagonal_matrix(simd_make_float4(1, 2, 3, 4))) == 24);
}

static void quaternions(void) {
  const simd_float3 x = {1, 0, 0}, y = {0, 1, 0}, z = {0, 0, 1};
  const float quarter = 1.57079633F;
  const simd_quatf aboutZ = simd_quaternion(quarter, z), aboutX = simd_quaternion(y, z);
  EXPECT_NEAR(simd_act(aboutZ, x), simd_float3, 0, 1, 0);
  EXPECT_NEAR(simd_axis(aboutX) * simd_angle(aboutX), simd_float3, quarter, 0, 0);
  EXPECT_NEAR(simd_act(simd_mul(aboutX, aboutZ), x), simd_float3, 0, 0, 1);
  EXPECT_NEAR(simd_act(simd_quaternion(x, -x), x), simd_float3, -1, 0, 0);
  EXPECT_NEAR(simd_quaternion(x, x).vector, simd_float4, 0, 0, 0, 1);
  EXPECT_NEAR(simd_mul(simd_mul(2, aboutZ), simd_inverse(simd_mul(2, aboutZ))).vector, simd_float4, 0, 0, 0, 1);
  EXPECT_NEAR(simd_mul(simd_matrix4x4(aboutZ), simd_make_float4(x, 1)), simd_float4, 0, 1, 0, 1);

  const simd_quatf none = simd_quaternion(0.0F, 0.0F, 0.0F, 1.0F);
  EXPECT_NEAR(simd_act(simd_slerp(none, aboutZ, 1.0F / 3), x), simd_float3, 0.8660254F, 0.5, 0);
  EXPECT_NEAR(simd_act(simd_slerp_longest(none, aboutZ, 1.0F / 3), x), simd_float3, 0, -1, 0);

  const simd_float3 axes[] = {x, y, z, simd_normalize(x - 2 * y + 3 * z)};
  for (int i = 0; i < 4 * 7; ++i) {
    const simd_quatf turn = simd_quaternion((float)(i % 7), axes[i % 4]);
    EXPECT(fabsf(simd_dot(turn, simd_quaternion(simd_matrix4x4(turn)))) > 0.99999);
  }
}

#ifdef __cplusplus
static void theNamespaceHasOperators() {
  const simd::float3 a = simd::make_float3(3, 0, 4);
  EXPECT(simd::dot(a, 1.0F) == 7 && simd::fast::length(a) == 5 && simd::sqrt(4.0F) == 2);
  EXPECT(simd::all(simd::cross(simd::float3{0, 1, 0}, a) == simd::float3{4, 0, -3}));
  EXPECT_LANES(simd::convert<short>(simd::clamp(a, 1, 3)), simd::short3, 3, 1, 3);

  simd::float4x4 move(1.0F);
  move.columns[3] = simd::make_float4(a, 1);
  const simd::float4x4 scale = simd::float4{2, 2, 2, 1}, zero;
  EXPECT_LANES(move * scale * simd::float4(1), simd::float4, 5, 2, 6, 1);
  EXPECT(simd::inverse(move) * move == matrix_identity_float4x4 && move - move == zero && 2 * move != move);
  EXPECT(simd::determinant(simd::transpose(scale) * move) == 8);
  const simd::float2x2 swap = {simd::float2{0, 1}, simd::float2{1, 0}};
  EXPECT_LANES(simd::make_float2(1, 2) * swap, simd::float2, 2, 1);

  const simd::quatf turn(1.57079633F, simd::float3{0, 0, 1});
  EXPECT_NEAR((turn * turn)(a), simd::float3, -3, 0, 4);
  EXPECT_NEAR(simd::float3x3(simd::normalize(turn) / turn * turn) * a, simd::float3, 0, 3, 4);
}

static void theNamespaceClassifiesLanes() {
  const simd::float4 v = {NAN, -INFINITY, 1e-40F, -2};
  EXPECT_LANES(simd::isnan(v), simd::int4, -1, 0, 0, 0);
  EXPECT_LANES(simd::isinf(v), simd::int4, 0, -1, 0, 0);
  EXPECT_LANES(simd::isfinite(v), simd::int4, 0, 0, -1, -1);
  EXPECT_LANES(simd::isnormal(v), simd::int4, 0, 0, 0, -1);
  EXPECT(simd::all(simd::isnormal(simd::double2{1e-40, 1})) && simd::isnan(v.x));
}

static void theNamespaceSharesItsNamesWithTheStandardOne() {
  using namespace simd;
  using namespace std;
  const vector<float4> columns(2, float4{1, 2, 3, 4});
  const simd_float4x4 plain = {columns[0], columns[1], columns[0], columns[1]};
  const float4x4 product = plain * matrix_identity_float4x4;
  EXPECT(min(1.0F, 2.0F) == 1 && max(3, 4) == 4 && abs(-5) == 5 && distance(columns.begin(), columns.end()) == 2);
  EXPECT_LANES(min(product.columns[3], 2.0F) + abs(-columns[0]), float4, 2, 4, 5, 6);
  EXPECT_LANES(max(columns[0], 2 * columns[1]), float4, 2, 4, 6, 8);
}
#endif

int main(void) {
  vectorsHaveComponentsAndArithmetic();
  constructorsJoinAndResize();
  commonFunctions();
  logicAndConversions();
  mathAndGeometry();
  matrices();
  quaternions();
#ifdef __cplusplus
  theNamespaceHasOperators();
  theNamespaceClassifiesLanes();
  theNamespaceSharesItsNamesWithTheStandardOne();
#endif
  return failures;
}
