// Each shape of control flow around a barrier.
#include "body_rig.hpp"

namespace metalloid::test {
namespace {

using Barrier = BodyRig;
using Thread = BodyRig::Thread;

// Each call hands every thread the value of the thread 40 places on, which is in another SIMD-group.
const std::string pass = R"(
  int pass(threadgroup int* tile, uint t, int x) {
    tile[t] = x;
    sync();
    x = tile[(t + 40) % 96];
    sync();
    return x;
  })";

int afterPasses(const Thread& me, int passes) { return me.group[(me.t + 40 * passes) % BodyRig::groupSize]; }

TEST_F(Barrier, InAFunction) {
  EXPECT_TRUE(
      gives("out[i] = pass(tile, t, pass(tile, t, x));", [](const Thread& me) { return afterPasses(me, 2); }, pass));
}

TEST_F(Barrier, InBothArmsOfAUniformBranch) {
  EXPECT_TRUE(gives(
      "if (g == 1) x = pass(tile, t, x); else x = -pass(tile, t, pass(tile, t, x)); out[i] = x;",
      [](const Thread& me) { return me.g == 1 ? afterPasses(me, 1) : -afterPasses(me, 2); }, pass));
}

TEST_F(Barrier, InALoopThatMayNotRun) {
  EXPECT_TRUE(gives(
      "for (uint j = 0; j < 2 * g; ++j) x = pass(tile, t, x); out[i] = x;",
      [](const Thread& me) { return afterPasses(me, 2 * me.g); }, pass));
}

TEST_F(Barrier, InNestedLoops) {
  EXPECT_TRUE(gives(
      "for (uint a = 0; a <= g; ++a) { uint b = 0; do x = pass(tile, t, x); while (b++ < a); } out[i] = x;",
      [](const Thread& me) { return afterPasses(me, (me.g + 1) * (me.g + 2) / 2); }, pass));
}

TEST_F(Barrier, BetweenBreakAndContinue) {
  EXPECT_TRUE(gives(
      R"(
    for (uint j = 0;; ++j) {
      if (j == 1) continue;
      x = pass(tile, t, x);
      if (j >= g + 2) break;
    }
    out[i] = x;)",
      [](const Thread& me) { return afterPasses(me, me.g + 2); }, pass));
}

TEST_F(Barrier, InCasesThatFallThrough) {
  EXPECT_TRUE(gives(
      "switch (g) { case 2: x = pass(tile, t, x); case 1: x = pass(tile, t, x); } out[i] = x;",
      [](const Thread& me) { return afterPasses(me, me.g); }, pass));
}

TEST_F(Barrier, AfterADivergentLoop) {
  EXPECT_TRUE(gives(
      "int y = 0; for (int j = 0; j < x % 7; ++j) y += x; out[i] = pass(tile, t, y);",
      [](const Thread& me) { return afterPasses(me, 1) * (afterPasses(me, 1) % 7); }, pass));
}

TEST_F(Barrier, KeepsThreadArrays) {
  EXPECT_TRUE(gives(
      "int own[5] = {}; own[x % 5] = x; int y = pass(tile, t, x); out[i] = own[y % 5];",
      [](const Thread& me) { return me.x % 5 == afterPasses(me, 1) % 5 ? me.x : 0; }, pass));
}

TEST_F(Barrier, ReachedByOneLaneOfEachSimdgroup) {
  EXPECT_TRUE(gives("tile[t] = x; if (lane == 17) sync(); out[i] = tile[95 - t];",
                    [](const Thread& me) { return me.group[95 - me.t]; }));
}

TEST_F(Barrier, InALoopThatLanesLeaveOneByOne) {
  EXPECT_TRUE(gives(R"(
    for (uint j = 0; j < 32 - lane; ++j) {
      if (lane == 0) tile[simd] = x;
      sync();
      if (lane == 0) x = tile[(simd + 1) % 3];
      sync();
    }
    out[i] = x;)",
                    [](const Thread& me) { return me.lane ? me.x : me.group[(me.simd + 32) % 3 * 32]; }));
}

TEST_F(Barrier, EachSimdgroupAtADifferentOne) {
  EXPECT_TRUE(gives(R"(
    if (simd == 1) { tile[t] = -x; sync(); x = tile[lane]; }
    else { tile[t] = x; sync(); x = tile[32 + lane]; }
    out[i] = x;)",
                    [](const Thread& me) { return me.simd == 1 ? me.group[me.lane] : -me.group[32 + me.lane]; }));
}

TEST_F(Barrier, AfterSomeLanesHaveReturned) {
  EXPECT_TRUE(gives("tile[t] = x; if (x % 3 == 0) return; sync(); out[i] = tile[95 - t];",
                    [](const Thread& me) { return me.x % 3 ? me.group[95 - me.t] : untouched; }));
}

TEST_F(Barrier, InALoopFromWhichSimdgroupsReturn) {
  EXPECT_TRUE(gives(R"(
    for (uint turn = 0;; ++turn) {
      if (simd == turn) { out[i] = tile[t] = x; return; }
      sync();
      x += tile[32 * turn + lane];
    })",
                    [](const Thread& me) {
                      const int first = me.group[me.lane], second = first + me.group[32 + me.lane];
                      return me.simd == 0 ? first : me.simd == 1 ? second : me.x + first + second;
                    }));
}

TEST_F(Barrier, IsAFullFenceWhateverItsFlags) {
  EXPECT_TRUE(gives(R"(
    tile[t] = x;
    out[i] = 2 * x;
    threadgroup_barrier(mem_flags::mem_none);
    x = tile[95 - t] + out[96 * g + 95 - t];
    threadgroup_barrier(mem_flags::mem_none);
    out[i] = x;)",
                    [](const Thread& me) { return 3 * me.group[95 - me.t]; }));
}

} // namespace
} // namespace metalloid::test
