// Over a large grid the engines merge a small kernel's SIMD-groups and gather its atomics. Nothing may show it.
#include "rig.hpp"

#include <numeric>

namespace metalloid::test {
namespace {

class LargeGrid : public Rig {
public:
  static constexpr size_t groupSize = 64, groupCount = 70001, threadCount = groupSize * groupCount;

  MTL::ComputePipelineState* compileBody(const std::string& body) {
    return pipeline(prelude + R"(
      #define ADD(place, value) atomic_fetch_add_explicit((device atomic_uint*)(place), value, memory_order_relaxed)
      void sync() { threadgroup_barrier(mem_flags::mem_threadgroup); }
      kernel void k(const device uint* in, device uint* out, uint i [[thread_position_in_grid]],
                    uint g [[threadgroup_position_in_grid]], uint t [[thread_index_in_threadgroup]]) {
        threadgroup uint tile[64];
      )" + body + "\n}");
  }

  std::vector<uint32_t> results(const std::string& body, size_t count, size_t threads = threadCount) {
    MTL::Buffer* out = buffer(std::vector<uint32_t>(count));
    run(compileBody(body), {buffer(input), out}, size(threads), size(groupSize));
    return read<uint32_t>(out);
  }

  const std::vector<uint32_t> input = randomValues<uint32_t>(threadCount, 1, 9999);
  const uint32_t total = std::accumulate(input.begin(), input.end(), 0U);
};

TEST_F(LargeGrid, EachThreadRunsOnceUpToARaggedEdge) {
  std::vector<uint32_t> want = input;
  std::fill(want.end() - 37, want.end(), 0);
  EXPECT_TRUE(same(results("out[i] += in[i];", threadCount, threadCount - 37), want));
}

TEST_F(LargeGrid, ThreadgroupsKeepTheirOwnMemory) {
  std::vector<uint32_t> want(threadCount);
  for (size_t i = 0; i < threadCount; ++i) want[i] = input[i ^ 63] - input[i ^ 1];
  EXPECT_TRUE(same(
      results("tile[t] = in[i]; uint near = tile[t ^ 1]; sync(); out[i] = tile[63 - t] - near;", threadCount), want));
}

TEST_F(LargeGrid, TreeAddsToOneTotal) {
  EXPECT_TRUE(same(results(R"(
    tile[t] = in[i];
    for (uint step = 32; step > 0; step /= 2) {
      sync();
      if (t < step) tile[t] += tile[t + step];
    }
    if (t == 0) { ADD(out + 1, tile[0]); ADD(out + 2, 1); })",
                           3),
                   {0, total, groupCount}));
}

TEST_F(LargeGrid, HistogramOfManyBins) {
  std::vector<uint32_t> want(10000);
  for (const uint32_t value : input) want[value] += 2, --want[value % 100];
  EXPECT_TRUE(same(results(R"(
    ADD(out + in[i], 2);
    atomic_fetch_sub_explicit((device atomic_uint*)out + in[i] % 100, 1, memory_order_relaxed);)",
                           want.size()),
                   want));
}

TEST_F(LargeGrid, EachThreadAddsItsOwnBinOfAThreadgroupHistogram) {
  std::vector<uint32_t> want(groupSize);
  for (size_t i = 0; i < threadCount; ++i)
    for (size_t other = 0; other < 4; ++other) want[input[i ^ other] % groupSize] += other;
  EXPECT_TRUE(same(results(R"(
    tile[t] = 0;
    sync();
    for (uint other = 0; other < 4; ++other)
      atomic_fetch_add_explicit((threadgroup atomic_uint*)tile + in[i ^ other] % 64, other, memory_order_relaxed);
    sync();
    ADD(out + 63 - t, tile[63 - t]);)",
                           groupSize),
                   want));
}

TEST_F(LargeGrid, AtomicThatAlwaysGivesOneValueIsNotLost) {
  MTL::Buffer* out = buffer(std::vector<uint32_t>{77});
  run(compileBody("if (in[i] > 0) atomic_fetch_min_explicit((device atomic_uint*)out, t / 32, memory_order_relaxed);"),
      {buffer(input), out}, size(threadCount), size(groupSize));
  EXPECT_TRUE(same(read<uint32_t>(out), {0}));
}

TEST_F(LargeGrid, AtomicsWhoseResultIsUsedAreNotGathered) {
  const auto tickets = results("if (t == 5) out[1 + ADD(out, 1)] = 1;", 1 + groupCount);
  EXPECT_EQ(std::accumulate(tickets.begin(), tickets.end(), size_t(0)), 2 * groupCount);
}

TEST_F(LargeGrid, ThreadSeesItsOwnAtomic) {
  EXPECT_TRUE(same(results("ADD(out, 1); if (atomic_load_explicit((device atomic_uint*)out, memory_order_relaxed) == "
                           "0) ADD(out + 1, 1);",
                           2),
                   {threadCount, 0}));
}

TEST_F(LargeGrid, TotalThatNoThreadAddsToMayBeUnbound) {
  MTL::CommandBuffer* commands = submit([&](MTL::ComputeCommandEncoder* encoder) {
    encoder->setComputePipelineState(compileBody("if (in[i] == 0) ADD(out, 1);"));
    encoder->setBuffer(buffer(input), 0, 0);
    encoder->dispatchThreads(size(threadCount), size(groupSize));
  });
  EXPECT_EQ(commands->status(), MTL::CommandBufferStatusCompleted);
}

} // namespace
} // namespace metalloid::test
