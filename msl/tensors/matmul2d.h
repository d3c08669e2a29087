// The names in __tensor_ops are those of mpp::tensor_ops.
#pragma once

#include <metal_limits>
#include <tensors/product.h>

namespace metal::__tensor_ops {

template <class T> constexpr constant T dynamic_length_v = T(__tensors::dynamic_extent);

struct matmul2d_descriptor {
  enum class mode { multiply, multiply_accumulate };

  int m, n, k;
  bool transpose_left, transpose_right, relaxed_precision;
  mode matmul_mode;

  // An inner size that is not positive is taken from the factors.
  constexpr matmul2d_descriptor(int rows, int columns, long inner = dynamic_length_v<int>,
                                bool left_is_transposed = false, bool right_is_transposed = false,
                                bool is_relaxed = false, mode how = mode::multiply)
      : m(rows), n(columns), k(inner), transpose_left(left_is_transposed), transpose_right(right_is_transposed),
        relaxed_precision(is_relaxed), matmul_mode(how) {}
};

template <matmul2d_descriptor Descriptor, class Scope, class...> class matmul2d {
  static_assert(Descriptor.m > 0 && Descriptor.n > 0, "matmul2d needs an m and an n that are positive");
  enum : int { m = Descriptor.m, n = Descriptor.n, k = Descriptor.k > 0 ? Descriptor.k : 0 };

  using destination_layout = __tiles::matrix_layout<Scope, m, n>;

  // A template, so that only an operation that has cooperative inputs must suit them.
  template <bool IsLeft, class = void> struct input {
    static_assert(destination_layout::groups == 1,
                  "a cooperative tensor as an input needs the scope execution_simdgroup");
    static_assert(k > 0, "a cooperative tensor as an input needs a constant k");
    using layout = __tiles::matrix_layout<Scope, IsLeft ? m : k, IsLeft ? k : n,
                                          IsLeft ? Descriptor.transpose_left : Descriptor.transpose_right>;
    template <class Source> static constexpr constant bool takes = __tiles::maps_to<typename Source::layout, layout>;
  };
  template <bool IsLeft, class Element, class Index>
  using input_tensor = __tiles::cooperative<typename input<IsLeft, Element>::layout, Element, Index>;
  template <int Axis, class Element> struct line : __identity<__tiles::line_layout<destination_layout, Axis>> {};

public:
  static constexpr constant matmul2d_descriptor descriptor = Descriptor;
  using scope = Scope;

  template <class Left, class Right, class Destination>
  METAL_FUNC void run(const thread Left& left, const thread Right& right, thread Destination&& destination) const {
    __tiles::update<destination_layout, Descriptor.matmul_mode == matmul2d_descriptor::mode::multiply_accumulate>(
        destination, [&](thread auto* sums) {
          __tiles::add_product<destination_layout, k, Descriptor.relaxed_precision>(sums, factor<true>(left),
                                                                                    factor<false>(right));
        });
  }

  // No layout depends on the types of the operands.
  template <class Left, class Right, class Element, class Index = int, class...>
  using cooperative_tensor_left_input_t = input_tensor<true, Left, Index>;
  template <class Left, class Right, class Element, class Index = int, class...>
  using cooperative_tensor_right_input_t = input_tensor<false, Right, Index>;
  template <class Left, class Right, class Element, class Index = int, class...>
  using cooperative_tensor_destination_t = __tiles::cooperative<destination_layout, Element, Index>;
  template <class Left, class Right, class Element, class Index = int, class...>
  using cooperative_tensor_row_reduction_destination_t =
      __tiles::cooperative<typename line<1, Element>::type, Element, Index>;
  template <class Left, class Right, class Element, class Index = int, class...>
  using cooperative_tensor_column_reduction_destination_t =
      __tiles::cooperative<typename line<0, Element>::type, Element, Index>;

#define __METAL_COOPERATIVE(role)                                                                                      \
  template <class Left, class Right, class Element, class Index = int>                                                 \
  METAL_FUNC cooperative_tensor_##role##_t<Left, Right, Element, Index> get_##role##_cooperative_tensor() const {      \
    return {};                                                                                                         \
  }
#define __METAL_COOPERATIVE_INPUT(role, is_left)                                                                       \
  __METAL_COOPERATIVE(role)                                                                                            \
  template <class Left, class Right, class Element, class Index = int, class Source>                                   \
  METAL_FUNC auto get_##role##_cooperative_tensor(const thread Source& source) const {                                 \
    return converted<is_left, cooperative_tensor_##role##_t<Left, Right, Element, Index>>(source);                     \
  }                                                                                                                    \
  template <class Left, class Right, class Element, class Index = int, class Source>                                   \
  METAL_FUNC constexpr bool is_compatible_as_##role(const thread Source&) const {                                      \
    return input<is_left, Source>::template takes<Source>;                                                             \
  }
  __METAL_COOPERATIVE(destination)
  __METAL_COOPERATIVE(row_reduction_destination)
  __METAL_COOPERATIVE(column_reduction_destination)
  __METAL_COOPERATIVE_INPUT(left_input, true)
  __METAL_COOPERATIVE_INPUT(right_input, false)
#undef __METAL_COOPERATIVE_INPUT
#undef __METAL_COOPERATIVE

private:
  template <bool IsLeft, class Tensor> METAL_FUNC static auto factor(const thread Tensor& tensor) {
    constexpr bool transposed = IsLeft ? Descriptor.transpose_left : Descriptor.transpose_right;
    constexpr int inner = k > 0 ? int(k) : numeric_limits<int>::max();
    const __tiles::point size{IsLeft ? inner : n, IsLeft ? m : inner};
    if constexpr (__tiles::is_cooperative<Tensor>) {
      static_assert(input<IsLeft>::template takes<Tensor>,
                    "a factor is a cooperative tensor of another shape or scope");
      return __tiles::cooperative_factor<Tensor, transposed>{tensor, size};
    } else {
      return __tiles::memory_factor<typename Tensor::__view_type, transposed>(tensor.__place.view(), size);
    }
  }

  // A kernel may ask whether it can do this only as it runs, so what it cannot do is a trap, and no error.
  template <bool IsLeft, class Input, class Source> METAL_FUNC static Input converted(const thread Source& source) {
    Input result;
    if constexpr (input<IsLeft>::template takes<Source>)
      __tiles::repeat<Input::layout::capacity>([&](int i) {
        result[i] = typename Input::value_type(source[Source::layout::index_at(Input::layout::place(i))]);
      });
    else
      __builtin_trap();
    return result;
  }
};

} // namespace metal::__tensor_ops
