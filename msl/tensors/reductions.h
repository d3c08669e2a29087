// Reductions of a cooperative tensor's rows or columns.
#pragma once

#include <metal_limits>
#include <metal_simdgroup>
#include <tensors/product.h>

namespace metal::__tensor_ops {

enum class reduction_operation { sum, max, min };

template <class T> struct reduction_operation_identity {
  static constexpr constant T sum_identity = T(0);
  static constexpr constant T max_identity = numeric_limits<T>::lowest();
  static constexpr constant T min_identity = numeric_limits<T>::max();
};

template <class Source, class Destination>
METAL_FUNC constexpr bool is_iterator_compatible(const thread Source&, const thread Destination&) {
  return __tiles::maps_to<typename Source::layout, typename Destination::layout>;
}

// One element is left for each place along the axis.
template <int Axis, class Source, class Destination, class T = __tiles::sum_of<typename Source::value_type>>
METAL_FUNC void __reduce(const thread Source& source, thread Destination& destination, reduction_operation operation,
                         __given<T> identity) {
  using From = typename Source::layout;
  using To = typename Destination::layout;
  static_assert(__tiles::maps_to<From, To> && (Axis == 0 ? To::height : To::width) == 0,
                "the destination is not that of this reduction");
  const bool is_sum = operation == reduction_operation::sum;
  const auto combined = [&](T a, T b) -> T {
    return is_sum ? a + b : operation == reduction_operation::max ? max(a, b) : min(a, b);
  };
  const T neutral = is_sum ? 0 : identity;
  T lines[To::capacity];
  __tiles::repeat<To::capacity>([&](int i) { lines[i] = neutral; });
  __tiles::repeat<From::capacity>([&](int i) {
    thread T& line = lines[To::index_at(From::place(i))];
    line = combined(line, select(neutral, T(source[i]), From::is_valid(i)));
  });
  __tiles::repeat<To::capacity>([&](int i) {
    __tiles::repeat<5>([&](int bit) {
      if (To::unit::template lane_bits<1 - Axis> >> bit & 1)
        lines[i] = combined(lines[i], simd_shuffle_xor(lines[i], 1 << bit));
    });
    destination[i] = typename Destination::value_type(combined(lines[i], identity));
  });
}

template <class Source, class Destination>
METAL_FUNC void reduce_rows(const thread Source& source, thread Destination& destination,
                            reduction_operation operation = reduction_operation::sum,
                            typename Source::value_type identity = {}) {
  __reduce<1>(source, destination, operation, identity);
}

template <class Source, class Destination>
METAL_FUNC void reduce_columns(const thread Source& source, thread Destination& destination,
                               reduction_operation operation = reduction_operation::sum,
                               typename Source::value_type identity = {}) {
  __reduce<0>(source, destination, operation, identity);
}

} // namespace metal::__tensor_ops
