// A fragment is the square matrix that one step of a product takes, and all larger matrices are cut into them.
//
// A thread holds `count` of its size x size elements, in runs of `run` along a row. Its element i is at
// `lane() + place(i)`. `lane_bits` has, for each axis, the bits of the lane index that move along it.
#pragma once

#include <metal_array>
#include <metal_math>
#include <metal_simdgroup_matrix>

namespace metal::__tiles {

// A column and a row.
struct point {
  int x, y;

  METAL_FUNC point operator+(point other) const { return {x + other.x, y + other.y}; }
  template <int Axis> METAL_FUNC int along() const { return Axis == 0 ? x : y; }
  template <bool Transposed> METAL_FUNC point flipped() const { return {along<Transposed>(), along<!Transposed>()}; }
};

// For a thread that works alone.
struct fragment1 {
  enum : int { size = 1, count = 1, run = 1 };
  template <int Axis> static constexpr constant uint lane_bits = 0;
  using values = array<float, count>;

  METAL_FUNC static point lane() { return {0, 0}; }
  METAL_FUNC static point place(int) { return {0, 0}; }
  METAL_FUNC static int index_at(point) { return 0; }

  template <uint, bool, bool> METAL_FUNC static values multiply(values a, values b, values c) {
    return {fma(a[0], b[0], c[0])};
  }
};

// For a SIMD-group, in the layout of Apple's GPUs. Kernels fill cooperative tensors by index, and so depend on it.
struct fragment16 {
  enum : int { size = 16, count = 8, run = 4 };
  template <int Axis> static constexpr constant uint lane_bits = Axis == 0 ? 0b01001 : 0b10110;
  using values = array<float, count>;

  METAL_FUNC static point lane() { return {int(2 * __lanes::matrix_column()), int(__lanes::matrix_row())}; }
  METAL_FUNC static point place(int i) { return {i % run, i / run * 8}; }
  METAL_FUNC static int index_at(point place) { return place.y / 8 * run + place.x; }

  template <uint Input, bool TransposeLeft, bool TransposeRight>
  METAL_FUNC static values multiply(values a, values b, values c) {
    const vec<float, count> d =
        __metalloid_fragment_multiply(joined(a), joined(b), joined(c), Input, TransposeLeft, TransposeRight);
    return {d[0], d[1], d[2], d[3], d[4], d[5], d[6], d[7]};
  }

private:
  METAL_FUNC static vec<float, count> joined(values v) { return {v[0], v[1], v[2], v[3], v[4], v[5], v[6], v[7]}; }
};

} // namespace metal::__tiles
