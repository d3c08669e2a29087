// Which thread holds which elements of a cooperative tensor.
//
// A thread has `capacity` elements, of which each `run` are adjacent in dimension 0. `position(i)` gives the indices of
// its element i, and `place(i)` the part of its column and row that is the same in every thread, which `index_at`
// undoes. A layout `is_exact` if all elements of all threads are valid. Its `unit` is its kind of fragment.
#pragma once

#include <metal_tensor>
#include <tensors/fragments.h>

namespace metal::__tiles {

using __tensors::dynamic_extent;

METAL_FUNC constexpr int pieces(int length, int piece) { return (length + piece - 1) / piece; }

// How many SIMD-groups stand side by side over a matrix of fragments. Their blocks are as small as can be, and then as
// square, since a block loads a factor for each of its rows and columns. Of two such, the wider wins.
METAL_FUNC constexpr int groups_across(int rows, int columns, int groups) {
  int best = 1;
  long least = ~0ul >> 1;
  for (int across = groups; across > 0; --across) {
    if (groups % across != 0) continue;
    const long height = pieces(rows, groups / across), width = pieces(columns, across);
    const long cost = (height * width << 16) + height + width;
    if (cost <= least) best = across, least = cost;
  }
  return best;
}

template <class Scope> struct scope_traits {
  static_assert(is_same_v<Scope, __tensors::execution_thread>,
                "the scope of an operation is execution_thread, execution_simdgroup or execution_simdgroups<N>");
  static constexpr constant size_t groups = 1;
  using unit = fragment1;
};
template <size_t Groups> struct scope_traits<__tensors::execution_simdgroups<Groups>> {
  static_assert(Groups > 0 && (Groups <= 32 || Groups == dynamic_extent), "a threadgroup has 1 to 32 SIMD-groups");
  static constexpr constant size_t groups = Groups;
  using unit = fragment16;
};

// Each SIMD-group has a block of the matrix, whose fragments follow one another row by row. A transposed factor keeps
// that order, but each of its fragments is transposed. Where the number of SIMD-groups is dynamic, the first has all.
template <class Scope, int Rows, int Columns, bool Transposed = false> struct matrix_layout {
  static_assert(Rows > 0 && Columns > 0, "the sizes of a cooperative tensor must be positive constants");
  using unit = typename scope_traits<Scope>::unit;
  static constexpr constant size_t groups = scope_traits<Scope>::groups;
  enum : int {
    width = Transposed ? Rows : Columns,
    height = Transposed ? Columns : Rows,
    size = unit::size,
    blocks = groups == dynamic_extent ? 1 : groups,
    across = groups_across(pieces(Rows, size), pieces(Columns, size), blocks),
    // Of fragments in a block.
    rows = pieces(pieces(Rows, size), blocks / across),
    columns = pieces(pieces(Columns, size), across),
    capacity = rows * columns * unit::count,
    run = unit::run
  };
  static constexpr constant bool is_exact = groups == blocks && blocks * rows * columns * size * size == Rows * Columns;
  template <class Index> using extents = __tensors::extents<Index, width, height>;

  // Where this SIMD-group's block starts.
  METAL_FUNC static point block() {
    if constexpr (groups == 1) return {0, 0};
    constexpr uint simdgroup_index_in_threadgroup = 12;
    const uint group = __metalloid_builtin(simdgroup_index_in_threadgroup, 0) % uint(groups);
    return {int(group % across) * columns * size, int(group / across) * rows * size};
  }

  METAL_FUNC static point place(int i) {
    const int number = i / unit::count;
    return point{number % columns * size, number / columns * size}.flipped<Transposed>() + unit::place(i % unit::count);
  }

  METAL_FUNC static int index_at(point place) {
    const point corner = place.flipped<Transposed>();
    return (corner.y / size * columns + corner.x / size) * unit::count +
           unit::index_at({place.x % size, place.y % size});
  }

  METAL_FUNC static array<int, 2> position(int i) {
    const point at = block() + unit::lane() + place(i);
    return {at.x, at.y};
  }

  METAL_FUNC static bool is_valid(int i) {
    if constexpr (is_exact) return true;
    const array<int, 2> at = position(i);
    return (at[0] < width) & (at[1] < height);
  }

  METAL_FUNC static bool is_first_holder() { return true; }
};

// One element for each column (Axis 0) or each row (Axis 1) of a matrix. Every thread that has a part of that column or
// row holds it.
template <class Matrix, int Axis> struct line_layout {
  static_assert(Matrix::groups == 1, "a reduction needs the scope execution_simdgroup");
  using unit = typename Matrix::unit;
  static constexpr constant size_t groups = 1;
  enum : int {
    width = Axis == 0 ? Matrix::width : 0,
    height = Axis == 1 ? Matrix::height : 0,
    length = width + height,
    size = unit::size,
    // From one of these lines to the next, among a fragment's elements.
    step = Axis == 0 ? 1 : unit::run,
    per_fragment = Axis == 0 ? unit::run : unit::count / unit::run,
    capacity = pieces(length, size) * per_fragment,
    run = 1
  };
  static constexpr constant bool is_exact = length % size == 0;
  template <class Index> using extents = __tensors::extents<Index, length>;

  METAL_FUNC static point place(int i) {
    return point{i / per_fragment * size, 0}.flipped<Axis>() + unit::place(i % per_fragment * step);
  }

  METAL_FUNC static int index_at(point place) {
    const int line = place.along<Axis>();
    return line / size * per_fragment + unit::index_at(point{line % size, 0}.flipped<Axis>()) / step;
  }

  METAL_FUNC static array<int, 1> position(int i) { return {(unit::lane() + place(i)).template along<Axis>()}; }
  METAL_FUNC static bool is_valid(int i) { return is_exact | (position(i)[0] < length); }
  METAL_FUNC static bool is_first_holder() { return unit::lane().template along<1 - Axis>() == 0; }
};

// A matrix with a column for each channel, and a row for each pixel of each image.
template <class Matrix, int Width, int Height> struct image_layout : Matrix {
  template <class Index>
  using extents = __tensors::extents<Index, Matrix::width, Width, Height, Matrix::height / (Width * Height)>;

  METAL_FUNC static array<int, 4> pixel(int channel, uint row) {
    return {channel, int(row % Width), int(row / Width % Height), int(row / (Width * Height))};
  }

  METAL_FUNC static array<int, 4> position(int i) {
    const array<int, 2> at = Matrix::position(i);
    return pixel(at[0], at[1]);
  }
};

// Whether a thread that holds an element of the one also holds the element of the other that goes with it.
template <class From, class To>
constexpr constant bool maps_to =
    is_same_v<typename From::unit, typename To::unit> && From::groups == To::groups &&
    (To::width == 0 || int(To::width) == From::width) && (To::height == 0 || int(To::height) == From::height);

} // namespace metal::__tiles
