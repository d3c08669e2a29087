// Values at the edges of narrow types, which LLVM or NVIDIA's compiler would get wrong.
#include "body_rig.hpp"

#include <bit>
#include <climits>

namespace metalloid::test {
namespace {

using NarrowValues = BodyRig;

TEST_F(NarrowValues, TheLowBytesOfAFloatAreStoredAsTheyAre) {
  for (const auto& [type, mask] : {std::pair("uchar", 0xFF), {"ushort", 0xFFFF}})
    EXPECT_TRUE(
        gives(std::string("out[i] = 0; *(volatile device ") + type + "*)(out + i) = as_type<uint>(x * 1237.0f);",
              [&](const Thread& me) { return std::bit_cast<int>(float(me.x) * 1237) & mask; }))
        << type;
  EXPECT_TRUE(gives("tile[t] = 0; *(threadgroup uchar*)(tile + t) = as_type<ushort>(half(1024 + x % 1024)); sync(); "
                    "out[i] = tile[t];",
                    [](const Thread& me) { return me.x % 256; }));
}

TEST_F(NarrowValues, TheLowestShortIsItsOwnNegative) {
  for (const std::string negated : {"short(-s)", "abs(s)", "(short2(s) / short2(-1)).x"})
    EXPECT_TRUE(gives(
        "short s = x % 2 ? in[0] > 0 ? SHRT_MIN : x : -x; tile[t] = s; sync(); s = tile[t]; out[i] = " + negated + ";",
        [](const Thread& me) { return me.x % 2 ? SHRT_MIN : me.x; }))
        << negated;
}

TEST_F(NarrowValues, AHalfThatIsNanConvertsToZero) {
  for (const std::string source : {"x", "in[g]"})
    EXPECT_TRUE(gives("half nan = as_type<half>(ushort(0x7E00 | " + source +
                          " % 256)); out[i] = short(nan) | char(nan) | int(nan);",
                      [](const Thread&) { return 0; }))
        << source;
}

TEST_F(NarrowValues, TheBytesOfAHalfMayBeSwizzled) {
  EXPECT_TRUE(gives("uchar3 bytes = x % 2 ? uchar3(as_type<uchar2>(half(1024 + x % 256)).yxy) : uchar3(7);"
                    "*(device packed_uchar3*)(out + i) = bytes; out[i] &= 0xFFFFFF;",
                    [](const Thread& me) { return me.x % 2 ? 0x640064 | me.x % 256 << 8 : 0x070707; }));
}

TEST_F(NarrowValues, AValueThatASkippedBranchAlsoComputesIsRight) {
  const std::string hash = R"(
    uint bits(bfloat x) { return x == x ? as_type<ushort>(x) : 7u; }
    uint hash(bfloat4 v) { return ((bits(v.x) * 31 + bits(v.y)) * 31 + bits(v.z)) * 31 + bits(v.w); })";
  EXPECT_TRUE(gives(
      R"(
    uint sum = 0;
    bfloat4 v = as_type<bfloat4>(long(i));
    switch (uint(v.y) % 7) {
    case 0: case 3: break;
    default: if (hash(v) == 4 && t < 83) sum = uint(simd_prefix_inclusive_sum(1.0f));
    }
    out[i] = sum + hash(v);)",
      [](const Thread& me) { return (me.g * groupSize + me.t) * 31 * 31 * 31; }, hash));
}

TEST_F(NarrowValues, ALargeIntegerWithFewBitsOverflowsAHalf) {
  EXPECT_TRUE(
      gives("out[i] = int(float(half(uint(x & 1) << 20)));", [](const Thread& me) { return me.x % 2 ? INT_MAX : 0; }));
  EXPECT_TRUE(
      gives("out[i] = int(half2(int2(x << 31)).y) + 1;", [](const Thread& me) { return me.x % 2 ? INT_MIN + 1 : 1; }));
  EXPECT_TRUE(gives("out[i] = isinf(float(half(long(x & 1) * -131072)));", [](const Thread& me) { return me.x % 2; }));
}

} // namespace
} // namespace metalloid::test
