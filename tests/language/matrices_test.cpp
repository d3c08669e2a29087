// Matrices, and the small class templates of the core library.
#include "checking_rig.hpp"

namespace metalloid::test {
namespace {

using Matrices = CheckingRig;

TEST_F(Matrices, AreBuiltByColumns) {
  EXPECT_TRUE(holds("constant float2x3 fixed = float2x3(1, 2, 3, 4, 5, 6);", R"(
    SAME(fixed[n[1]], float3(4, 5, 6));
    SAME(float3x2(n[7])[1], float2(0, 7));
    SAME(float3x2(n[7])[2], float2(0));
    SAME(half2x3(fixed)[0], half3(1, 2, 3));
    float2x2 listed = {{1, 2}, {3, 4}}, zero = {};
    SAME(listed.columns[1] + zero[1], float2(3, 4));
    matrix<bfloat, 4, 4> narrow = (matrix<bfloat, 4, 4>)float4x4(n[3]);
    SAME(float4(narrow[2]), float4(0, 0, 3, 0));)"));
}

TEST_F(Matrices, MultiplyAsInLinearAlgebra) {
  EXPECT_TRUE(holds(R"(
    float3x2 a(n[1], 2, 3, 4, 5, 6);
    float2x3 b(n[1], 0, 1, 0, 2, 0);
    SAME(a * float3(1, 10, 100), float2(531, 642));
    SAME(float2(1, 10) * a, float3(21, 43, 65));
    float2x2 c = a * b;
    SAME(float4(c[0], c[1]), float4(6, 8, 6, 8));
    c *= float2x2(0, 1, 2, 0);
    c += 2 * c - c / 2 + -c;
    SAME(float4(c[0], c[1]), float4(9, 12, 18, 24));
    float2 row(1, 2);
    row *= c;
    SAME(row, float2(33, 66));)"));
}

TEST_F(Matrices, LiveInEveryAddressSpace) {
  EXPECT_TRUE(holds(R"(
    threadgroup float2x2 shared;
    device float2x2& stored = *(device float2x2*)memory;
    const float2x2 own(n[1], 2, 3, 4);
    shared = own;
    shared[1].y += own[0][1];
    stored = shared * own;
    stored *= 2;
    device float2& column = stored[1];
    SAME(column, float2(30, 60));)"));
}

using Arrays = CheckingRig;

TEST_F(Arrays, AreAggregatesInEveryAddressSpace) {
  EXPECT_TRUE(holds("constant array<int, 3> fixed = {4, 5, 6};", R"(
    array<int, 3> own = fixed;
    threadgroup array<int, 3> shared;
    own[n[1]] = 10;
    shared = own;
    int sum = 0;
    for (int x : shared) sum += x;
    SAME(sum + fixed.back() + fixed[n[0]], 30);
    CHECK(own.size() == 3 && sizeof own == 12);)"));
}

using Uniforms = CheckingRig;

TEST_F(Uniforms, ActAsTheirValues) {
  EXPECT_TRUE(holds("constexpr constant uniform<int> stride = make_uniform(2);", R"(
    int sum = 0;
    for (uniform<int> i = 0; i < make_uniform(n[5]); i += stride) sum += n[i] * stride;
    SAME(sum, 12);)"));
}

using Pixels = CheckingRig;

TEST_F(Pixels, StoreTheirFormats) {
  EXPECT_TRUE(holds(R"(
    const float4 x = float4(1, -0.5, 0.2, 2) * n[1];
    *(device rgba8unorm<float4>*)memory = x;
    SAME(*(device uchar4*)memory, uchar4(255, 0, 51, 255));
    SAME(as_type<short2>(rg16snorm<float2>(x.xy)), short2(32767, -16384));
    SAME(half(as_type<r8snorm<half>>(char(-127 * n[1]))), -1.0h);
    SAME(as_type<uchar4>(srgba8unorm<half4>(half4(x))), uchar4(255, 0, 124, 255));
    SAME(as_type<uint>(rgb10a2<float4>(x)), 0xCCD003FFu);
    SAME(as_type<uint>(rg11b10f<float3>(x.xyw)), 0x800003C0u);
    SAME(float3(rg11b10f<float3>(float3(1.01, 96, 1.02) * x.x)), float3(1.015625, 96, 1.03125));
    SAME(as_type<uint>(rgb9e5<float3>(x.xyw)), 0x8C000080u);
    CHECK(all(rgb9e5<float3>(float3(511.9, 7, 0.4) * x.x) == float3(512, 8, 0)));
    CHECK(sizeof(rgba16snorm<float4>) == 8 && alignof(rgba16snorm<float4>) == 2);)"));
}

using Traits = CheckingRig;

TEST_F(Traits, SeeThroughVectorsAndAddressSpaces) {
  EXPECT_TRUE(holds(R"(
    CHECK(is_floating_point_v<half3> && is_floating_point_v<bfloat> && is_signed_v<char2> && !is_integral_v<float>);
    CHECK(is_same_v<make_unsigned_t<short3>, ushort3> && is_same_v<make_signed_t<uchar>, char>);
    CHECK(is_same_v<remove_addrspace_t<const device int>, const int>);
    CHECK(is_same_v<remove_addrspace_t<constant int>, int> && is_same_v<decay_t<threadgroup int&>, int>);
    CHECK(vec_elements<packed_half3>::value == 3 && is_same_v<make_scalar_t<long2>, long>);
    CHECK(_disjunction<false_type, is_same<int, int32_t>>::value && !conjunction_v<true_type, false_type>);
    CHECK(is_constructible_v<int4, float4> && !is_constructible_v<int4, int3> && !is_convertible_v<int4, uint4>);
    CHECK(is_same_v<common_type_t<half, int, float>, float>);)"));
}

} // namespace
} // namespace metalloid::test
