// Products in threadgroups of many SIMD-groups, several of which an engine may run as one.
#include "rig.hpp"

namespace metalloid::test {
namespace {

// Each SIMD-group makes 16 rows by 16 columns. After the product they go different ways, and meet at a barrier.
constexpr const char* source = R"(
  kernel void k(const device half* a, const device half* b, device float* out, device uint* marks, constant int& depth,
                uint2 group [[threadgroup_position_in_grid]], uint t [[thread_index_in_threadgroup]],
                uint lane [[thread_index_in_simdgroup]], uint simd [[simdgroup_index_in_threadgroup]],
                uint simds [[simdgroups_per_threadgroup]]) {
    const int top = (group.y * DOWN + simd / ACROSS) * 16, left = (group.x * ACROSS + simd % ACROSS) * 16;
    threadgroup half tile[16 * 16 * ACROSS];
    threadgroup uint board[32 * DOWN * ACROSS];
    simdgroup_float8x8 sums[4];
    for (int i = 0; i < 4; ++i) sums[i] = simdgroup_float8x8(0);
    for (int k = 0; k < depth; k += 16) {
      if (TILED) {
        threadgroup_barrier(mem_flags::mem_threadgroup);
        for (int at = t; at < 256 * ACROSS; at += 32 * simds)
          tile[at] = b[(k + at / (16 * ACROSS)) * 128 + group.x * 16 * ACROSS + at % (16 * ACROSS)];
        threadgroup_barrier(mem_flags::mem_threadgroup);
      }
      for (int step = 0; step < 16; step += 8)
        for (int i = 0; i < 4; ++i) {
          simdgroup_half8x8 x, y;
          simdgroup_load(x, a + (top + i / 2 * 8) * 128 + k + step, 128);
          if (TILED)
            simdgroup_load(y, tile + step * 16 * ACROSS + simd % ACROSS * 16 + i % 2 * 8, 16 * ACROSS);
          else
            simdgroup_load(y, b + (k + step) * 128 + left + i % 2 * 8, 128);
          simdgroup_multiply_accumulate(sums[i], x, y, sums[i]);
        }
    }
    for (int i = 0; i < 4; ++i) simdgroup_store(sums[i], out + (top + i / 2 * 8) * 128 + left + i % 2 * 8, 128);

    uint own[4] = {t, 2 * t, 3 * t, simds}, mark = 0;
    for (uint j = 0; j < simd % 3 + lane % 2; ++j) mark += own[(j + simd + depth) % 4];
    if (simd % 2) mark += simd_sum(t);
    board[t] = mark;
    threadgroup_barrier(mem_flags::mem_threadgroup);
    if (lane == 5) return;
    marks[t] = board[32 * simds - 1 - t];
  })";

struct Grid {
  uint32_t down, across;
  bool isTiled;

  friend std::ostream& operator<<(std::ostream& out, Grid grid) {
    return out << grid.down << "x" << grid.across << (grid.isTiled ? "_tiled" : "");
  }
};

class WideThreadgroups : public Rig, public testing::WithParamInterface<Grid> {
public:
  static constexpr size_t side = 128;

  static std::vector<_Float16> randomMatrix(unsigned seed) {
    const std::vector<int> values = randomValues(side * side, -9, 9, seed);
    return {values.begin(), values.end()};
  }

  static uint32_t markOf(uint32_t t, uint32_t simds, uint32_t depth) {
    const uint32_t simd = t / 32, own[] = {t, 2 * t, 3 * t, simds};
    uint32_t mark = simd % 2 * (32 * 32 * simd + 31 * 16);
    for (uint32_t j = 0; j < simd % 3 + t % 2; ++j) mark += own[(j + simd + depth) % 4];
    return mark;
  }
};

TEST_P(WideThreadgroups, KeepTheirSimdgroupsApart) {
  const auto [down, across, isTiled] = GetParam();
  const uint32_t threads = 32 * down * across;
  MTL::ComputePipelineState* state =
      pipeline(prelude + "enum { DOWN = " + std::to_string(down) + ", ACROSS = " + std::to_string(across) +
               ", TILED = " + std::to_string(int(isTiled)) + " };" + source);
  const std::vector<_Float16> a = randomMatrix(1), b = randomMatrix(2);
  for (const uint32_t depth : {0, 16, 112}) {
    MTL::Buffer *out = output<float>(side * side), *marks = buffer(std::vector<uint32_t>(threads));
    run(state, {buffer(a), buffer(b), out, marks}, size(side / 16 / across * threads, side / 16 / down), size(threads),
        [&](MTL::ComputeCommandEncoder* encoder) { encoder->setBytes(&depth, sizeof depth, 4); });
    std::vector<float> product(side * side);
    for (size_t i = 0; i < product.size(); ++i)
      for (size_t k = 0; k < depth; ++k) product[i] += float(a[i / side * side + k]) * float(b[k * side + i % side]);
    std::vector<uint32_t> wantedMarks(threads);
    for (uint32_t t = 0; t < threads; ++t)
      wantedMarks[t] = t % 32 == 5 ? 0 : markOf(threads - 1 - t, threads / 32, depth);
    EXPECT_TRUE(same(read<float>(out), product)) << depth;
    EXPECT_TRUE(same(read<uint32_t>(marks), wantedMarks)) << depth;
  }
}

INSTANTIATE_TEST_SUITE_P(All, WideThreadgroups,
                         testing::Values(Grid{4, 4, false}, Grid{2, 4, true}, Grid{8, 1, false}, Grid{4, 8, true}),
                         testing::PrintToStringParamName());

} // namespace
} // namespace metalloid::test
