// The sizes of threadgroups, grids and buffers.
#include "rig.hpp"

namespace metalloid::test {
namespace {

using Limits = Rig;

TEST_F(Limits, ThreadgroupHolds1024ThreadsAnd32KiB) {
  auto* state = pipeline(prelude + R"(
    kernel void k(device uint* out, uint t [[thread_index_in_threadgroup]]) {
      threadgroup uint tile[8][1024];
      for (uint row = 0; row < 8; ++row) tile[row][t] = 1024 * row + t;
      threadgroup_barrier(mem_flags::mem_threadgroup);
      out[t] = tile[t % 8][1023 - t];
    })");
  EXPECT_EQ(state->maxTotalThreadsPerThreadgroup(), 1024U);
  MTL::Buffer* out = output<unsigned>(1024);
  run(state, {out}, size(1024), size(1024));
  std::vector<unsigned> want(1024);
  for (unsigned t = 0; t < 1024; ++t) want[t] = 1024 * (t % 8) + 1023 - t;
  EXPECT_TRUE(same(read<unsigned>(out), want));
}

TEST_F(Limits, ThreadgroupsAtTheEdgesAreSmaller) {
  auto* state = pipeline(prelude + R"(
    kernel void k(device int* out, uint2 at [[thread_position_in_grid]], uint2 size [[threads_per_threadgroup]],
                  uint t [[thread_index_in_threadgroup]]) {
      out[at.y * 13 + at.x] = 10000 * size.x + 1000 * size.y + t;
    })");
  MTL::Buffer* out = output<int>(13 * 9);
  run(state, {out}, size(13, 9), size(8, 6));
  std::vector<int> want;
  for (int y = 0; y < 9; ++y)
    for (int x = 0; x < 13; ++x) {
      const int width = x < 8 ? 8 : 5, height = y < 6 ? 6 : 3;
      want.push_back(10000 * width + 1000 * height + y % 6 * width + x % 8);
    }
  EXPECT_TRUE(same(read<int>(out), want));
}

TEST_F(Limits, NoGridAxisStopsAt65535) {
  auto* state = pipeline(prelude + R"(
    kernel void k(device uint* out, uint3 g [[threadgroup_position_in_grid]]) { out[g.x + g.y + g.z] = g.x + g.y + g.z; })");
  constexpr size_t groups = 70'001;
  std::vector<unsigned> want(groups);
  std::iota(want.begin(), want.end(), 0);
  for (const MTL::Size grid : {size(groups), size(1, groups), size(1, 1, groups)}) {
    MTL::Buffer* out = output<unsigned>(groups);
    run(state, {out}, grid, size(1));
    EXPECT_TRUE(same(read<unsigned>(out), want));
  }
}

TEST_F(Limits, BufferMayExceed4GiB) {
  constexpr size_t stride = size_t(130) << 20, length = 33 * stride;
  if (device->maxBufferLength() < length) GTEST_SKIP() << "the device has too little memory";
  const auto large = NS::TransferPtr(device->newBuffer(length, MTL::ResourceStorageModePrivate));
  ASSERT_TRUE(large);
  // Were addresses cut to 32 bits, the last element would land on the one at 64 MiB.
  MTL::Library* kernels = library(prelude + R"(
    kernel void put(device uchar* large, uint i [[thread_position_in_grid]]) {
      large[i < 33 ? ulong(i) * (130 << 20) : 64 << 20] = i;
    }
    kernel void get(const device uint* large, device uchar* out, uint i [[thread_position_in_grid]]) {
      out[i] = large[i < 33 ? i * (130 << 18) : 64 << 18];
    })");
  MTL::Buffer* out = output<uint8_t>(34);
  run(pipeline(kernels, "put"), {large.get()}, size(34), size(34));
  run(pipeline(kernels, "get"), {large.get(), out}, size(34), size(34));
  std::vector<uint8_t> want(34);
  std::iota(want.begin(), want.end(), 0);
  EXPECT_TRUE(same(read<uint8_t>(out), want));
}

} // namespace
} // namespace metalloid::test
