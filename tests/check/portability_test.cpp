// What a kernel does that works here, and may not on a Mac.
#include "check_rig.hpp"

namespace metalloid::test {
namespace {

using Portability = CheckRig;

TEST_F(Portability, ASimdgroupMayReturnBeforeABarrierButNotSkipIt) {
  const Kinds skipped{"warning: skipped barrier"};
  EXPECT_EQ(check("if (t < 32) BARRIER(device); a[t] = 1;"), skipped);
  EXPECT_TRUE(contains(places().at(1), {"= 1"}));
  EXPECT_EQ(check("for (uint j = 0; j <= t / 32; ++j) BARRIER(device); a[t] = 1;"), skipped);
  EXPECT_EQ(check("if (t >= 32) { s[t] = 1; BARRIER(threadgroup); } if (t < 60) s[t] = 2;", 256), skipped);
  EXPECT_EQ(check("if (t >= 32) { a[t] = 2; return; } BARRIER(device); a[t] = 1;"), clean);
  EXPECT_EQ(check("for (uint j = 0; j < 3; ++j) { BARRIER(device); a[t] = j; if (t >= 32) return; } b[t] = 1;"), clean);
}

TEST_F(Portability, ACastNeedsTheAlignmentOfItsType) {
  const Kinds misaligned{"warning: misaligned access"};
  EXPECT_EQ(check("*(device uchar4*)((device uchar*)a + 4 * t + 1) = 1;"), misaligned);
  EXPECT_TRUE(contains(text, {"byte 1 of 'a[0]'", "alignment of 4", "64 times"}));
  EXPECT_EQ(check("uint4 v = *(device uint4*)(b + t); a[t] = v.x + v.w * dot(float4(v), 1);"), misaligned);
  EXPECT_EQ(check("auto p = (threadgroup ulong*)(s + 1); if (t == 0) *p = 1;"), misaligned);
  EXPECT_EQ(check("a[t] = dot(float4(*(device packed_uint4*)(b + t)), 1);"), clean);
  EXPECT_EQ(check("((device uint4*)(a + b[0]))[t] = 1;"), clean);
  const Encode atAnOffset = [&](MTL::ComputeCommandEncoder* encoder) {
    encoder->setBufferOffset(4, 0);
    grid(32, 32)(encoder);
  };
  EXPECT_EQ(check(kernel("((device uint2*)a)[t] = 1;"), {zeros()}, atAnOffset), misaligned);
}

TEST_F(Portability, OverlappingArgumentsMustNotDependOnTheirOrder) {
  const Kinds overlap{"warning: overlapping arguments"};
  const char* dependent = "a[t] = 1; a[t + 64] = b[t];";
  EXPECT_EQ(check(dependent), clean);
  a = b = zeros();
  EXPECT_EQ(check(dependent), overlap);
  EXPECT_TRUE(contains(text, {"accesses 'b[0]' after it wrote the same memory through 'a'"}));
  EXPECT_EQ(check("a[t] = 1; b[t] = 2;"), overlap);
  EXPECT_EQ(check("a[t] = b[t] + 1; a[t + 64] = b[t + 64] + a[t];"), clean);
  EXPECT_EQ(check("a[t] = 1; BARRIER(device); a[t + 64] = b[t];"), clean);
}

} // namespace
} // namespace metalloid::test
