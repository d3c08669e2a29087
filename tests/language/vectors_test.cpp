// Vectors and packed vectors.
#include "checking_rig.hpp"

namespace metalloid::test {
namespace {

using Vectors = CheckingRig;

TEST_F(Vectors, AreBuiltFromPartsWhereverAValueIs) {
  EXPECT_TRUE(holds(R"(
    struct Holder { float4 v; Holder(float2 a) : v(a, a.yx) {} };
    float3 returned(float2 a) { return {a, 9}; }
    uint taken(uint3 a) { return a.x + 10 * a.z; }
    constexpr constant int4 folded = int4(int2(float2(1.5, 2.5)), 3, true);
    static_assert(folded[1] == 2 && folded.w == 1);)",
                    R"(
    float2 a(n[1], n[2]);
    float4 listed = {0, a, 3}, partial = {a.y}, spread = a.y;
    SAME(listed, float4(0, 1, 2, 3));
    SAME(partial, float4(2, 0, 0, 0));
    SAME(spread, float4(2, 2, 2, 2));
    SAME(Holder(a).v, float4(1, 2, 2, 1));
    SAME(returned(a), float3(1, 2, 9));
    SAME(taken({uint(n[4]), 0, 2}), 24u);
    SAME(int3(n[1] > 0), int3(1, 1, 1));
    SAME(float2(), float2(0, 0));
    SAME(folded, int4(1, 2, 3, 1));)"));
}

TEST_F(Vectors, AreBuiltFromListsInsideLists) {
  EXPECT_TRUE(holds(R"(
    struct Ray { float3 from, to[2]; };
    constant float3 axes[] = {float3(1), {5, 6, 7}};
    constant Ray fixed = {{1, 2, 3}, {{float2(4, 5), 6}, {7}}};
    template <class T> T last(T x) { vec<T, 2> all[2] = {{0, 1}, {2, x}}; float2 plain[] = {{3, 4}}; return all[1].y + plain[0].y; })",
                    R"(
    SAME(axes[n[1]], float3(5, 6, 7));
    SAME(fixed.from + fixed.to[n[0]] + fixed.to[n[1]], float3(12, 7, 9));
    int i = n[8];
    Ray own = {{i, 0, 1}, {{axes[1].zy, i}}};
    SAME(float4(own.from.x, own.to[0].xz, own.to[1].x), float4(8, 7, 8, 0));
    array<int2, 2> pairs = {int2(1), {i, 2}};
    SAME(pairs[1], int2(8, 2));
    SAME(last(i), 12);)"));
}

TEST_F(Vectors, CastsConvertValues) {
  EXPECT_TRUE(holds(R"(
    float4 f = float4(-1.5, 2.5, 0, 300) * n[1];
    int4 direct(f);
    SAME(direct, int4(-1, 2, 0, 300));
    SAME((int4)f, direct);
    SAME(static_cast<int4>(f), direct);
    SAME(uchar4(direct), uchar4(255, 2, 0, 44));
    SAME(bool4(f), bool4(true, true, false, true));
    SAME(half4(bool4(f)), half4(1, 1, 0, 1));)"));
}

// Clang builds a template's expressions once when it reads them, and again for each instantiation.
TEST_F(Vectors, MeanTheSameInsideTemplates) {
  EXPECT_TRUE(holds(R"(
    template <class T> vec<T, 4> mixed(T x, float2 f, const device packed_char4* p) {
      float4 fixed(f, 1, 2.5h);
      bool2 both = f > 1 && 2, neither = !(f < 2);
      int2 counter = int2(f);
      ++counter;
      return vec<T, 4>(float4(p[0]) + fixed) + vec<T, 4>(x, both, neither.y) + T(counter.y + p->y + (p[0] * 2).x);
    })",
                    R"(
    memory[0] = 1, memory[1] = 2;
    const device packed_char4* p = (const device packed_char4*)memory;
    SAME(mixed(n[5], float2(1, 2), p), int4(14, 11, 9, 10));
    SAME(mixed(0.5f, float2(1, 2), p), float4(9.5, 11, 9, 10.5));)"));
}

TEST_F(Vectors, OperatorsWorkByComponent) {
  EXPECT_TRUE(holds(R"(
    int3 v(n[1], n[2], n[3]);
    SAME(2 * v - 1, int3(1, 3, 5));
    SAME(v % 2 | v << 4, int3(17, 32, 49));
    SAME(uchar2(200, 1) + uchar2(v.xy) * 100, uchar2(44, 201));
    SAME(half2(v.xy) * 0.5, half2(0.5, 1));
    enum { Two = 2 };
    SAME(Two * v, v * 2.5f);
    SAME(v++, int3(1, 2, 3));
    SAME(--v, int3(1, 2, 3));
    SAME(n[0] ? v : 7, int3(7));)"));
}

TEST_F(Vectors, AgreeWithScalarsForEveryTypeAndOperator) {
  const std::string declarations = R"(
    #define AGREES(OP) all((a OP b) == decltype(a OP b)(a.x OP b.x, a.y OP b.y, a.z OP b.z)) && \
                       all((a OP b.y) == (a OP b.yyy)) && all((a.y OP b) == (a.yyy OP b))
    template <class T, class... U> bool converts(vec<T, 3> a) {
      return (all(vec<U, 3>(a) == vec<U, 3>(U(a.x), U(a.y), U(a.z))) && ...);
    }
    template <class T> bool agrees(const device int* n) {
      const vec<T, 3> a(n[0], n[7] * 17, -n[5]), b(n[2], n[3], n[1]);
      if constexpr (is_integral_v<T>)
        if (!(AGREES(%) && AGREES(&) && AGREES(|) && AGREES(^) && AGREES(<<) && AGREES(>>))) return false;
      return AGREES(+) && AGREES(-) && AGREES(*) && AGREES(/) && AGREES(<) && AGREES(<=) && AGREES(>) && AGREES(>=) &&
             AGREES(==) && AGREES(!=) && AGREES(&&) && AGREES(||) && all(!a == bool3(true, false, false)) &&
             converts<T, bool, char, uchar, short, ushort, int, uint, long, ulong, half, bfloat, float>(a);
    })";
  for (const std::string type :
       {"char", "uchar", "short", "ushort", "int", "uint", "long", "ulong", "half", "bfloat", "float"})
    EXPECT_TRUE(holds(declarations, "CHECK(agrees<" + type + ">(n));"));
}

TEST_F(Vectors, OfBoolsTakeAByteEach) {
  EXPECT_TRUE(holds(R"(
    struct Flags { bool2 two; bool3 three[2]; };
    constant Flags fixed = {bool2(false, true), {bool3(true), bool3(false, true, false)}};
    bool4 flipped(bool4 b) { return !b; })",
                    R"(
    int4 v(n[0], n[1], n[2], n[3]);
    bool4 b = v > 1;
    SAME(b || v == 0, bool4(true, false, true, true));
    SAME(b ^ flipped(b), bool4(true));
    SAME(b.wx != bool2(true), bool2(false, true));
    b[n[1]] = true;
    b.x |= n[1];
    b[n[2]] &= false;
    b.wz = b.zw;
    SAME(b, bool4(true, true, true, false));
    CHECK(b[n[2]] && !b.w && (v > 1).z && (v > 1)[n[3]]);
    CHECK(sizeof(Flags) == 12 && fixed.three[n[1]].y && !fixed.three[n[1]].z);
    device Flags& stored = *(device Flags*)memory;
    stored = fixed;
    stored.three[1].z = true;
    SAME(*(device uchar3*)(memory + 8), uchar3(0, 1, 1));)"));
}

TEST_F(Vectors, ThreadsMayStoreToComponentsOfOneVector) {
  MTL::Buffer* out = output<int>(64);
  run(pipeline(prelude + R"(
    kernel void k(device int4* out, uint i [[thread_position_in_grid]]) {
      if (i < 32) out[i / 4][i % 4] = i;
      else if (i % 4 == 0) out[i / 4].zx = int2(i + 2, i);
      else if (i % 4 == 1) out[i / 4].y = i;
      else if (i % 4 == 3) out[i / 4].w = i;
    })"),
      {out}, size(64), size(64));
  std::vector<int> want(64);
  for (int i = 0; i < 64; ++i) want[i] = i;
  EXPECT_TRUE(same(read<int>(out), want));
}

TEST_F(Vectors, PackedOnesTouchOnlyTheirOwnBytes) {
  EXPECT_TRUE(holds(R"(
    device packed_int3* p = (device packed_int3*)memory;
    p[1] = int3(n[4], 5, 6);
    p[0] = packed_int3(n[1], 2, 3);
    p[0].zyx = p[0];
    p[0] += 10;
    p->y++;
    p[0][n[2]] *= 2;
    SAME(*(device int4*)memory, int4(13, 13, 22, 4));
    SAME(p[1]++, int3(4, 5, 6));
    SAME(p[1].bg, int2(7, 6));)"));
}

TEST_F(Vectors, PackedOnesActAsPlainOnes) {
  EXPECT_TRUE(holds("constant packed_float3 fixed[] = {{1, 2, 3}, float3(4)};", R"(
    packed_float3 p = fixed[n[0]], q = 2;
    SAME(p * q - 1, float3(1, 3, 5));
    SAME(n[1] ? p : float3(0), float3(1, 2, 3));
    SAME(-p, float3(-1, -2, -3));
    SAME(p > q, bool3(false, false, true));
    SAME(dot(p, fixed[n[1]]), 24.0f);
    SAME(max(p, q), float3(2, 2, 3));
    SAME(float4(p, fixed[1].x), float4(1, 2, 3, 4));
    SAME(half3(p), half3(1, 2, 3));
    SAME(int3(packed_int3(p)), int3(1, 2, 3));
    SAME(float3x3(2) * p, float3(2, 4, 6));)"));
}

TEST_F(Vectors, OfBoolsMayBeConstexpr) {
  EXPECT_TRUE(holds(R"(
    constexpr bool2 large = uint2(1, 2) > 1;
    CHECK(!large[n[0]] && large[n[1]]);
    SAME([] { return large; }(), bool2(false, true));)"));
}

} // namespace
} // namespace metalloid::test
