// softmax(q * transpose(k) / sqrt(HEAD_SIZE)) * v for each head, with no matrix of scores in memory.
#include <metal_stdlib>
using namespace metal;

#include "sizes.h"

constant constexpr int tiles = HEAD_SIZE / 8, key_tiles = 4, row_tiles = QUERIES_PER_SIMDGROUP / 8;

// Four lanes hold a row of a matrix.
template <class Combine> float over_row(float value, Combine combine) {
  value = combine(value, simd_shuffle_xor(value, 1));
  return combine(value, simd_shuffle_xor(value, 8));
}

// The running softmax of eight queries.
struct Rows {
  simdgroup_half8x8 queries[tiles];
  simdgroup_float8x8 sums[tiles];
  float largest = -INFINITY, total = 0;

  void weigh(thread simdgroup_float8x8 (&scores)[key_tiles], thread simdgroup_half8x8 (&weights)[key_tiles]) {
    const float scale = M_LOG2E_F * rsqrt(float(HEAD_SIZE)), before = largest;
    for (thread auto& tile : scores) largest = max3(largest, tile.thread_elements()[0], tile.thread_elements()[1]);
    largest = over_row(largest, [](float a, float b) { return max(a, b); });
    const float kept = exp2((before - largest) * scale);
    total *= kept;
    for (int i = 0; i < 2 * tiles; ++i) sums[i / 2].thread_elements()[i % 2] *= kept;
    for (int i = 0; i < 2 * key_tiles; ++i) {
      const float weight = exp2((scores[i / 2].thread_elements()[i % 2] - largest) * scale);
      weights[i / 2].thread_elements()[i % 2] = half(weight);
      total += weight;
    }
  }
};

kernel void attention(const device half* q, const device half* k, const device half* v, device float* out,
                      constant uint& length, uint2 group [[threadgroup_position_in_grid]],
                      uint simdgroup [[simdgroup_index_in_threadgroup]], uint simdgroups [[simdgroups_per_threadgroup]]) {
  const uint head = group.y * length * HEAD_SIZE;
  const uint first = head + (group.x * simdgroups + simdgroup) * QUERIES_PER_SIMDGROUP * HEAD_SIZE;
  Rows rows[row_tiles];
  for (int i = 0; i < row_tiles * tiles; ++i) {
    simdgroup_load(rows[i / tiles].queries[i % tiles], q + first + i / tiles * 8 * HEAD_SIZE + i % tiles * 8, HEAD_SIZE);
    rows[i / tiles].sums[i % tiles] = simdgroup_float8x8(0);
  }
  for (uint key = 0; key < length; key += 8 * key_tiles) {
    const auto place = [&](int keys, int tile) { return head + (key + 8 * keys) * HEAD_SIZE + 8 * tile; };
    simdgroup_float8x8 scores[row_tiles][key_tiles];
    simdgroup_half8x8 weights[row_tiles][key_tiles], loaded;
    for (int keys = 0; keys < key_tiles; ++keys)
      for (int tile = 0; tile < tiles; ++tile) {
        simdgroup_load(loaded, k + place(keys, tile), HEAD_SIZE, 0, true);
        for (int row = 0; row < row_tiles; ++row)
          simdgroup_multiply_accumulate(scores[row][keys], rows[row].queries[tile], loaded,
                                        tile == 0 ? simdgroup_float8x8(0) : scores[row][keys]);
      }
    for (int row = 0; row < row_tiles; ++row) rows[row].weigh(scores[row], weights[row]);
    for (int tile = 0; tile < tiles; ++tile)
      for (int keys = 0; keys < key_tiles; ++keys) {
        simdgroup_load(loaded, v + place(keys, tile), HEAD_SIZE);
        for (int row = 0; row < row_tiles; ++row)
          simdgroup_multiply_accumulate(rows[row].sums[tile], weights[row][keys], loaded, rows[row].sums[tile]);
      }
  }
  for (int row = 0; row < row_tiles; ++row) {
    const float total = over_row(rows[row].total, [](float a, float b) { return a + b; });
    for (int tile = 0; tile < tiles; ++tile) {
      for (int i = 0; i < 2; ++i) rows[row].sums[tile].thread_elements()[i] /= total;
      simdgroup_store(rows[row].sums[tile], out + first + row * 8 * HEAD_SIZE + tile * 8, HEAD_SIZE);
    }
  }
}
