// Adds a product of two factors to the sums that a thread holds.
#pragma once

#include <tensors/factors.h>

namespace metal::__tiles {

template <class T> constexpr constant bool is_byte = is_integral_v<T> && sizeof(T) == 1;

// ir::MatrixInput. Bytes fit in both narrow types.
template <class A, class B, bool Relaxed> METAL_FUNC constexpr uint product_input() {
  static_assert((is_floating_point_v<A> || is_byte<A>) && (is_floating_point_v<B> || is_byte<B>),
                "the factors of a product hold float, half, bfloat, or integers of 8 or 4 bits");
  using Left = conditional_t<is_byte<A>, conditional_t<is_byte<B>, half, B>, A>;
  constexpr uint exact = __lanes::matrix_input<Left, conditional_t<is_byte<B>, Left, B>>, tensor_float = 3;
  return exact == 0 && (Relaxed || !(is_same_v<A, float> || is_same_v<B, float>)) ? tensor_float : exact;
}

// `Depth` is the length of the inner dimension, or 0 if only the factors know it. `Sum` is float or int.
template <class Layout, int Depth, bool Relaxed, class Sum, class Left, class Right> struct product {
  using unit = typename Layout::unit;
  using values = typename unit::values;
  static_assert(is_same_v<Sum, float> || (is_byte<typename Left::number> && is_byte<typename Right::number>),
                "only a product of integers can have a destination of integers");

  thread Sum* sums;
  const thread Left& left;
  const thread Right& right;

  METAL_FUNC void add() const {
    // SIMD-groups that all go the same way can share their loads.
    const point start = Layout::block();
    const point end =
        Layout::is_exact ? point{Layout::width, Layout::height} : start + point{columns * size, rows * size};
    const int depth = (start.y < left.size.y) & (start.x < right.size.x) ? left.size.x : 0;
    const bool is_inside = (end.y <= left.size.y) & (end.x <= right.size.x) & left.has_runs() & right.has_runs();
    if constexpr (Left::is_in_registers && Right::is_in_registers) {
      add_all<false>();
    } else if constexpr (Left::is_in_registers || Right::is_in_registers) {
      if (is_inside & (depth == pieces(Depth, size) * size))
        add_all<false>();
      else if (depth > 0)
        add_all<true>();
    } else {
      int done = 0;
      if constexpr (Depth > 0 && Depth / size * rows * columns <= most_unrolled_products) {
        if (is_inside & (depth == Depth)) {
          repeat<Depth / stride>([&](int step) { add_stride(step * stride); });
          done = Depth / stride * stride;
        }
      } else if (is_inside) {
        for (; done <= left.size.x - stride; done += stride) add_stride(done);
      }
      for (; done < depth; done += size) add_step<true>(done);
    }
  }

private:
  enum : int { size = unit::size, rows = Layout::rows, columns = Layout::columns };
  // Any order of the inner dimension will do if both factors agree. Where both run along it, one with wider loads wins.
  // Floats already have the widest, and only take their two steps together.
  static constexpr constant bool runs_along =
      size > 1 && !Left::is_transposed && Right::is_transposed && Depth % (2 * size) == 0;
  static constexpr constant bool interleaves =
      runs_along && sizeof(typename Left::number) <= 2 && sizeof(typename Right::number) <= 2;
  enum : int { stride = runs_along ? 2 * size : size, most_unrolled_products = 32 };

  METAL_FUNC static point left_corner(int row, int start) { return {start, Layout::block().y + row * size}; }
  METAL_FUNC static point right_corner(int column, int start) { return {Layout::block().x + column * size, start}; }

  // A factor in registers needs constant indices.
  template <bool Checked> METAL_FUNC void add_all() const {
    repeat<pieces(Depth, size)>([&](int step) { add_step<Checked>(step * size); });
  }

  METAL_FUNC void add_stride(int start) const {
    if constexpr (interleaves) {
      array<values, 2> a[rows], b[columns];
      repeat<rows>([&](int i) { a[i] = left.template interleaved<unit>(left_corner(i, start)); });
      repeat<columns>([&](int i) { b[i] = right.template interleaved<unit>(right_corner(i, start)); });
      repeat<2>([&](int which) {
        repeat<rows * columns>([&](int i) { add_fragment(a[i / columns][which], b[i % columns][which], i); });
      });
    } else {
      repeat<stride / size>([&](int step) { add_step<false>(start + step * size); });
    }
  }

  template <bool Checked> METAL_FUNC void add_step(int start) const {
    values a[rows], b[columns];
    repeat<rows>([&](int i) { a[i] = left.template fragment_at<unit, Checked>(left_corner(i, start)); });
    repeat<columns>([&](int i) { b[i] = right.template fragment_at<unit, Checked>(right_corner(i, start)); });
    repeat<rows * columns>([&](int i) { add_fragment(a[i / columns], b[i % columns], i); });
  }

  // Floats hold one fragment's product of bytes exactly, but not a longer sum.
  METAL_FUNC void add_fragment(values a, values b, int number) const {
    thread Sum* own = sums + number * unit::count;
    constexpr uint input = product_input<typename Left::number, typename Right::number, Relaxed>();
    values c = {};
    if constexpr (is_same_v<Sum, float>) repeat<unit::count>([&](int i) { c[i] = own[i]; });
    c = unit::template multiply<input, Left::is_transposed, Right::is_transposed>(a, b, c);
    repeat<unit::count>([&](int i) {
      if constexpr (is_same_v<Sum, float>)
        own[i] = c[i];
      else
        own[i] += int(c[i]);
    });
  }
};

template <class Layout, int Depth, bool Relaxed, class Sum, class Left, class Right>
METAL_FUNC void add_product(thread Sum* sums, Left left, Right right) {
  // What only the longer factor has may be a NaN, which a zero would not cancel.
  left.size.x = right.size.y = min(left.size.x, right.size.y);
  product<Layout, Depth, Relaxed, Sum, Left, Right>{sums, left, right}.add();
}

template <class Layout, class Element, class Index = int>
using cooperative = __tensors::cooperative_tensor<Element, typename Layout::template extents<Index>, Layout>;

template <class T> constexpr constant bool is_cooperative = false;
template <class Element, class Extents, class Layout>
constexpr constant bool is_cooperative<__tensors::cooperative_tensor<Element, Extents, Layout>> = true;

template <class T> using sum_of = conditional_t<is_integral_v<T>, int, float>;

// Has `add` add to sums that start as the destination's elements or as zeros, and rounds them into the destination.
template <class Layout, bool Accumulates, class Destination, class Add>
METAL_FUNC void update(thread Destination& destination, const thread Add& add) {
  using Element = typename Destination::value_type;
  static_assert(is_floating_point_v<Element> || is_same_v<Element, int>,
                "the destination of a product holds float, half, bfloat or int");
  cooperative<Layout, sum_of<Element>> sums;
  if constexpr (is_cooperative<__bare<Destination>>) {
    static_assert(is_same_v<typename Destination::layout, Layout>,
                  "the destination is a cooperative tensor of another shape or scope");
    if constexpr (Accumulates) repeat<Layout::capacity>([&](int i) { sums[i] = destination[i]; });
    add(sums.__elements);
    repeat<Layout::capacity>([&](int i) { destination[i] = Element(sums[i]); });
  } else {
    // To repeat a last row would be to read what another thread is about to write.
    if constexpr (Accumulates) sums.template load</*RepeatsOne=*/false>(destination);
    add(sums.__elements);
    sums.__store_once(destination);
  }
}

} // namespace metal::__tiles
