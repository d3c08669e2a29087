// The factors of a product, which hand out their fragments.
//
// `fragment_at<Fragment, Checked>(corner)` gives the one that starts at this column and row, after any transposition.
// A transposed factor's fragment is left as it is stored. Only if it is `Checked` may it reach outside the factor, and
// there it holds zeros.
#pragma once

#include <metal_cooperative_tensor>
#include <metal_integer>
#include <metal_relational>
#include <tensors/layouts.h>

namespace metal::__tiles {

// Reads a run, or gives zeros. It has no branch: in place of a run outside, it reads the first, which must be there.
template <int Count, class View>
METAL_FUNC void read_if(bool inside, const thread View& view, long offset, thread float* values) {
  using T = typename View::number;
  using Bits = conditional_t<sizeof(T) == 1, uchar, conditional_t<sizeof(T) == 2, ushort, uint>>;
  T run[Count];
  view.template read_run<Count>(offset & -long(inside), run);
  repeat<Count>([&](int i) { values[i] = float(as_type<T>(Bits(as_type<Bits>(run[i]) & -int(inside)))); });
}

// The first two dimensions of a tensor, as far as `limit`.
template <class View, bool Transposed> struct memory_factor {
  using number = typename View::number;
  static constexpr constant bool is_transposed = Transposed, is_in_registers = false;

  View view;
  point size;

  METAL_FUNC memory_factor(View whole, point limit) : view(whole) {
    static_assert(View::rank >= 2, "a factor of a product needs two dimensions");
    size = {int(min(long(view.sizes.extent(Transposed)), long(limit.x))),
            int(min(long(view.sizes.extent(!Transposed)), long(limit.y)))};
  }

  METAL_FUNC bool has_runs() const { return view.strides[0] == 1; }

  template <class Fragment, bool Checked> METAL_FUNC typename Fragment::values fragment_at(point corner) const {
    constexpr int run = Checked ? 1 : Fragment::run;
    const point lane = Fragment::lane(), end = size.flipped<Transposed>();
    typename Fragment::values values;
    repeat<Fragment::count / run>([&](int i) {
      const point start = corner.flipped<Transposed>() + Fragment::place(i * run), at = start + lane;
      if constexpr (Checked)
        read_if<1>((at.x < end.x) & (at.y < end.y), view, view.offset(array<int, 2>{at.x, at.y}), &values[i]);
      else
        view.template read_run<run>(offset(lane, start), &values[i * run]);
    });
    return values;
  }

  // Two fragments that are neighbours in memory, with their columns dealt out so that a lane's runs are adjacent.
  template <class Fragment> METAL_FUNC array<typename Fragment::values, 2> interleaved(point corner) const {
    constexpr int run = Fragment::run;
    const point lane = Fragment::lane();
    array<typename Fragment::values, 2> pair;
    repeat<Fragment::count / run>([&](int i) {
      float both[2 * run];
      view.template read_run<2 * run>(
          offset({2 * lane.x, lane.y}, corner.flipped<Transposed>() + Fragment::place(i * run)), both);
      repeat<2 * run>([&](int j) { pair[j / run][i * run + j % run] = both[j]; });
    });
    return pair;
  }

private:
  // The lane's share stays apart, to be computed once for all fragments.
  METAL_FUNC long offset(point lane, point start) const {
    const long stride = view.strides[1];
    return (lane.y * stride + lane.x) + (start.y * stride + start.x);
  }
};

template <class Tensor, bool Transposed> struct cooperative_factor {
  using number = typename Tensor::value_type;
  using layout = typename Tensor::layout;
  static constexpr constant bool is_transposed = Transposed, is_in_registers = true;

  const thread Tensor& tensor;
  point size;

  METAL_FUNC bool has_runs() const { return true; }

  template <class Fragment, bool> METAL_FUNC typename Fragment::values fragment_at(point corner) const {
    typename Fragment::values values;
    repeat<Fragment::count>([&](int i) {
      const int index = layout::index_at(corner.flipped<Transposed>() + Fragment::place(i));
      values[i] = select(0.0f, float(tensor[index]), layout::is_valid(index));
    });
    return values;
  }
};

// What one weight of a convolution meets: a row for each of the destination's pixels, and a column for each channel.
template <class View, class Image> struct window_factor {
  using number = typename View::number;
  static constexpr constant bool is_transposed = false, is_in_registers = false;

  View view;
  point size, origin, strides;

  METAL_FUNC bool has_runs() const { return view.strides[0] == 1; }

  // Any pixel may lie in the padding, but a run's channels are all of one pixel.
  template <class Fragment, bool Checked> METAL_FUNC typename Fragment::values fragment_at(point corner) const {
    constexpr int run = Checked ? 1 : Fragment::run;
    typename Fragment::values values;
    repeat<Fragment::count / run>([&](int i) {
      const point at = corner + Fragment::lane() + Fragment::place(i * run);
      array<int, 4> index = Image::pixel(at.x, at.y);
      index[1] = origin.x + index[1] * strides.x;
      index[2] = origin.y + index[2] * strides.y;
      read_if<run>((at.x < size.x) & (at.y < size.y) & view.holds(index), view, view.offset(index), &values[i * run]);
    });
    return values;
  }
};

} // namespace metal::__tiles
