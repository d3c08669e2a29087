// What a kernel may do with its buffers, atomics and arithmetic.
#include "body_rig.hpp"

#include <cmath>
#include <cstring>

namespace metalloid::test {
namespace {

using Leniency = BodyRig;

TEST_F(Leniency, SpinningSimdgroupLetsTheOthersRun) {
  // The turn goes from the last SIMD-group to the first, so no fixed order of running them would do.
  EXPECT_TRUE(gives(R"(
    threadgroup atomic_uint turn;
    if (t == 0) atomic_store_explicit(&turn, 2, memory_order_relaxed);
    sync();
    while (atomic_load_explicit(&turn, memory_order_relaxed) != simd) {}
    if (lane == 0) out[i] = atomic_fetch_sub_explicit(&turn, 1, memory_order_relaxed);)",
                    [](const Thread& me) { return me.lane ? untouched : me.simd; }));
}

TEST_F(Leniency, UntouchedBufferMayBeUnbound) {
  MTL::Buffer* out = output<int>(40);
  auto* state = pipeline(prelude + R"(
    kernel void k(device int* out, constant int& never, const device int* seldom, uint i [[thread_position_in_grid]]) {
      out[i] = i > 1000 ? seldom[i] + never : 6;
    })");
  run(state, {out}, size(40), size(32));
  EXPECT_TRUE(same(read<int>(out), std::vector(40, 6)));
}

TEST_F(Leniency, ArgumentsMayOverlapAfterADispatchInWhichTheyDidNot) {
  auto* state = compileBody("out[i] = 7; out[i] += in[i];");
  MTL::Buffer *in = buffer(input), *out = output<int>(threadCount);
  run(state, {in, out}, size(threadCount), size(groupSize));
  EXPECT_TRUE(same(read<int>(out), forEachThread([](const Thread& me) { return me.x + 7; })));
  run(state, {in, in}, size(threadCount), size(groupSize));
  EXPECT_TRUE(same(read<int>(in), std::vector(threadCount, 14)));
}

TEST_F(Leniency, ReadUpTo64KiBPastABufferDoesNotFault) {
  EXPECT_TRUE(gives("int far = ((const volatile device int*)in)[i + 16384]; out[i] = x > 0 ? x : far;",
                    [](const Thread& me) { return me.x; }));
}

TEST_F(Leniency, VectorAccessMayBeMisaligned) {
  EXPECT_TRUE(
      gives("out[i] = ((const device int4*)(in + i - t + t / 2))->z + ((const device int4*)(in + g))[0][t % 4];",
            [&](const Thread& me) { return me.group[me.t / 2 + 2] + input[me.g + me.t % 4]; }));
  EXPECT_TRUE(gives("if (t % 6 == 1) *(device int4*)(out + i) = int4(x);",
                    [](const Thread& me) { return (me.t + 5) % 6 < 4 ? me.group[me.t / 6 * 6 + 1] : untouched; }));
  EXPECT_TRUE(gives("tile[t] = x; sync(); int4 v = *(threadgroup int4*)(tile + x % 90); out[i] = v.x - v.w;",
                    [](const Thread& me) { return me.group[me.x % 90] - me.group[me.x % 90 + 3]; }));
}

TEST_F(Leniency, WordInAPackedRecordMayBeMisaligned) {
  EXPECT_TRUE(gives(
      "out[i] = *(const device int*)((const device Record*)in)[i / 2].bytes;",
      [&](const Thread& me) {
        int word = 0;
        std::memcpy(&word, reinterpret_cast<const char*>(input.data()) + (me.g * groupSize + me.t) / 2 * 6 + 2, 4);
        return word;
      },
      "struct Record { half scale; uchar bytes[4]; };"));
}

TEST_F(Leniency, ManyThreadsMayStoreOneValueAndThenChangeItInPlace) {
  EXPECT_TRUE(gives("int sum = 0; for (int round = 0; round < 200; ++round) { tile[0] = in[round]; tile[0] = -tile[0];"
                    "sync(); sum += tile[0]; sync(); } out[i] = sum;",
                    [&](const Thread&) { return -std::accumulate(input.begin(), input.begin() + 200, 0); }));
}

TEST_F(Leniency, AStoreJustPastABufferSparesTheNextOne) {
  std::vector<MTL::Buffer*> buffers(8);
  for (MTL::Buffer*& each : buffers) each = buffer(std::vector(64, 7));
  auto* overrun =
      pipeline(prelude + "kernel void k(device int* out, uint i [[thread_position_in_grid]]) { out[i] = 1; }");
  auto* copy = pipeline(
      prelude +
      "kernel void k(device int* in, device int* out, uint i [[thread_position_in_grid]]) { out[i] = in[i]; }");
  run(overrun, {buffers[3]}, size(72), size(72));
  for (const size_t other : {2, 4}) {
    run(copy, {buffers[other], buffers[0]}, size(64), size(64));
    EXPECT_TRUE(same(read<int>(buffers[0]), std::vector(64, 7)));
  }
}

TEST_F(Leniency, FunctionMayEndByCallingItself) {
  const std::string functions = R"(
    int divisor(int a, int b) { if (b == 0) return a; return divisor(b, a % b); }
    struct Digits {
      int sum;
      void add(int n) thread { sum += n % 10; if (n > 0) { if (n >= 10) add(n / 10); } }
    };)";
  EXPECT_TRUE(gives(
      "Digits digits{0}; digits.add(x); out[i] = 1000 * digits.sum + divisor(x, 360);",
      [](const Thread& me) {
        return 1000 * (me.x / 1000 + me.x / 100 % 10 + me.x / 10 % 10 + me.x % 10) + std::gcd(me.x, 360);
      },
      functions));
}

TEST_F(Leniency, NeighbouringScalarsMayStartAnywhere) {
  EXPECT_TRUE(gives(R"(
    const device int* own = in + x % 90;
    const device short* halves = (const device short*)in + 8 * lane + g;
    out[i] = own[3] - 2 * own[1] + 3 * own[0] - 4 * own[2] + own[4];
    for (int k = 0; k < 8; ++k) out[i] += k * halves[k];)",
                    [&](const Thread& me) {
                      const int* own = &input[me.x % 90];
                      int sum = own[3] - 2 * own[1] + 3 * own[0] - 4 * own[2] + own[4];
                      for (int k = 0; k < 8; ++k) sum += (me.g + k) % 2 ? 0 : k * input[(8 * me.lane + me.g + k) / 2];
                      return sum;
                    }));
}

TEST_F(Leniency, PointersMayPassThroughAThreadsArray) {
  for (const std::string index : {"k", "(k + x) % 3"})
    EXPECT_TRUE(gives(R"(
      device int* places[3];
      for (int k = 0; k < 3; ++k) places[k] = k == 1 ? (device int*)in + i : out + i;
      out[i] = 1;
      for (int k = 0; k < 3; ++k) { int at = )" +
                          index + R"(; if (at != 1) *places[at] += *places[1]; }
      out[i] *= 3;)",
                      [](const Thread& me) { return 3 * (1 + 2 * me.x); }))
        << index;
}

TEST_F(Leniency, ArraysAndStructuresMayStartWithThreadgroupAddresses) {
  EXPECT_TRUE(gives(R"(
    threadgroup int other[96];
    threadgroup int* both[2] = {tile, other};
    struct { int factor; threadgroup int* from; } views[2] = {{2, other + 1}, {3, tile}};
    tile[t] = other[t] = 0;
    sync();
    both[t % 2][t] = x;
    sync();
    out[i] = views[x % 2].factor * views[x % 2].from[t & ~1];)",
                    [](const Thread& me) { return me.x % 2 ? 3 * me.group[me.t & ~1] : 2 * me.group[me.t | 1]; }));
}

TEST_F(Leniency, IntegerDivisionDoesNotTrap) {
  EXPECT_TRUE(
      gives(R"(
    int by = x % 3 - 1;
    tile[t] = x / by + x % by + uint(x) / uint(by) + long(x) / long(by) + (INT_MIN + by + 1) / by;
    sync();
    out[i] = by == 1 ? tile[t] : 0;)",
            [](const Thread& me) { return me.x % 3 == 2 ? 3 * me.x + std::numeric_limits<int>::min() + 2 : 0; }));
}

TEST_F(Leniency, IntegersRoundOnceOnTheWayToBFloat) {
  // A bfloat's last digit is 4 units, so each is just under, at or just over a tie.
  EXPECT_TRUE(
      gives(R"(
    const int units = 514 + 4 * (x % 100), nudge = x % 3 - 1, sign = x % 7 < 3 ? -1 : 1;
    const int ofInt = int(float(bfloat(sign * ((units << 20) + nudge))) / 0x1p20f);
    const int ofLong = int(float(bfloat(sign * ((long(units) << 50) + nudge))) / 0x1p50f);
    const int ofUint = int(float(bfloat((uint(units) << 22) + nudge)) / 0x1p22f);
    out[i] = ofInt == ofLong && ofInt == sign * ofUint ? ofUint : -1;)",
            [](const Thread& me) { return 512 + 4 * (me.x % 100 + (me.x % 3 == 1 ? me.x % 2 : me.x % 3 / 2)); }));
}

TEST_F(Leniency, FastMathKeepsInfinitiesAndNaNs) {
  EXPECT_TRUE(gives(R"(
    float masked = x & 1 ? -INFINITY : 0.0f;
    out[i] = int(exp(masked) + 0.5f) + 2 * isinf(masked) + 4 * isnan(masked * float(x >> 20));)",
                    [](const Thread& me) { return me.x % 2 ? 6 : 1; }));
}

TEST_F(Leniency, FastSineAndCosineReduceTheirArgument) {
  MTL::Buffer* out = output<float>(threadCount);
  run(compileBody("out[i] = as_type<int>(sin(float(x)) + 2 * cos(float(x)));"), {buffer(input), out}, size(threadCount),
      size(groupSize));
  std::vector<float> want(threadCount);
  std::ranges::transform(input, want.begin(), [](int x) { return float(std::sin(x) + 2 * std::cos(x)); });
  EXPECT_TRUE(close(read<float>(out), want, 5e-3));
}

} // namespace
} // namespace metalloid::test
