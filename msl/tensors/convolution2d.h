// A convolution is a sum of matrix products, one for each position in its window.
#pragma once

#include <metal_limits>
#include <tensors/product.h>

namespace metal::__tensor_ops {

enum class convolution2d_activation_layout { nhwc };
enum class convolution2d_weights_layout { hwio };

struct convolution2d_descriptor {
  enum class mode { multiply, multiply_accumulate };

  int4 destination_dimensions, source_dimensions; // channels, width, height and images
  int2 kernel_dimensions;
  convolution2d_activation_layout activation_layout;
  convolution2d_weights_layout weights_layout;
  int2 strides, dilations;
  int groups;
  bool relaxed_precision;
  mode conv2d_mode;

  constexpr convolution2d_descriptor(int4 destination, int4 source, int2 window,
                                     convolution2d_activation_layout activations = {},
                                     convolution2d_weights_layout weights = {}, int2 steps = int2(1, 1),
                                     int2 spacing = int2(1, 1), int group_count = 1, bool is_relaxed = false,
                                     mode how = mode::multiply)
      : destination_dimensions(destination), source_dimensions(source), kernel_dimensions(window),
        activation_layout(activations), weights_layout(weights), strides(steps), dilations(spacing),
        groups(group_count), relaxed_precision(is_relaxed), conv2d_mode(how) {}
};

template <convolution2d_descriptor Descriptor, class Scope, class...> class convolution2d {
  static_assert(Descriptor.groups == 1, "convolution2d takes only one group");
  enum : int {
    outputs = Descriptor.destination_dimensions[0],
    width = Descriptor.destination_dimensions[1],
    height = Descriptor.destination_dimensions[2],
    pixels = width * height * Descriptor.destination_dimensions[3],
    inputs = Descriptor.source_dimensions[0] > 0 ? Descriptor.source_dimensions[0] : numeric_limits<int>::max(),
    window_width = Descriptor.kernel_dimensions[0],
    window_height = Descriptor.kernel_dimensions[1],
    stride_x = Descriptor.strides[0],
    stride_y = Descriptor.strides[1],
    dilation_x = Descriptor.dilations[0],
    dilation_y = Descriptor.dilations[1]
  };
  using layout = __tiles::image_layout<__tiles::matrix_layout<Scope, pixels, outputs>, width, height>;

public:
  // Where in the source the window of the destination's first pixel has its middle.
  METAL_FUNC void set_offsets(int2 offsets) { middle_ = {offsets[0], offsets[1]}; }

  template <class Activation, class Weights, class Destination>
  METAL_FUNC void run(const thread Activation& activation, const thread Weights& weights,
                      thread Destination&& destination) const {
    static_assert(Activation::get_rank() == 4 && Weights::get_rank() == 4 &&
                      remove_cvref_t<Destination>::get_rank() == 4,
                  "the tensors of a convolution have four dimensions");
    const auto source = activation.__place.view();
    const int channels = source.holds({0, 0, 0, 0}) ? min(long(source.sizes.extent(0)), long(inputs)) : 0;
    const __tiles::point first =
        middle_ + __tiles::point{-reach(window_width, dilation_x), -reach(window_height, dilation_y)};
    __tiles::update<layout, Descriptor.conv2d_mode == convolution2d_descriptor::mode::multiply_accumulate>(
        destination, [&](thread auto* sums) {
          for (int tap = 0; tap < window_width * window_height; ++tap) {
            const int x = tap % window_width, y = tap / window_width;
            const __tiles::window_factor<typename Activation::__view_type, layout> window{
                source,
                {channels, pixels},
                first + __tiles::point{x * dilation_x, y * dilation_y},
                {stride_x, stride_y}};
            const auto own = weights.slice(0, 0, x, y).__place;
            __tiles::add_product<layout, 0, Descriptor.relaxed_precision>(
                sums, window, __tiles::memory_factor<__bare<decltype(own)>, false>(own, {outputs, channels}));
          }
        });
  }

  template <class Activation, class Weights, class Element, class Index = int, class...>
  using cooperative_tensor_destination_t = __tiles::cooperative<layout, Element, Index>;

  template <class Activation, class Weights, class Element, class Index = int>
  METAL_FUNC cooperative_tensor_destination_t<Activation, Weights, Element, Index>
  get_destination_cooperative_tensor() const {
    return {};
  }

private:
  // From the start of a window to its middle, which is the later of two.
  METAL_FUNC static int reach(int length, int dilation) { return ((length - 1) * dilation + 1) / 2; }

  __tiles::point middle_ = {0, 0};
};

} // namespace metal::__tensor_ops
