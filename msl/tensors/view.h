// Where a tensor's elements lie in memory.
#pragma once

#include <metal_packed_numeric>
#include <tensors/extents.h>
#include <tensors/repeat.h>

namespace metal::__tensors {

// U in the address space of T.
template <class T, class U> struct __in_space_of : __identity<U> {};
template <class T, class U> struct __in_space_of<device T, U> : __identity<device U> {};
template <class T, class U> struct __in_space_of<threadgroup T, U> : __identity<threadgroup U> {};
template <class T, class U> struct __in_space_of<__constant T, U> : __identity<constant U> {};

// Adjacent elements in memory, which is aligned only for one.
template <class T, int Count> struct __attribute__((packed, aligned(sizeof(T)))) __run {
  vec<T, Count> elements;
};

template <class Element, class Extents> struct __view {
  static constexpr constant size_t rank = Extents::rank();
  static constexpr constant bool is_signed_nibble = is_same_v<__bare<Element>, int4b_format>;
  static constexpr constant bool is_nibble = __per_byte<__bare<Element>> == 2;

  using number = conditional_t<is_nibble, conditional_t<is_signed_nibble, char, uchar>, __bare<Element>>;
  using pointer = conditional_t<is_nibble, typename __in_space_of<Element, uchar>::type, Element>*;
  using position = __position<rank>;

  pointer data = nullptr;
  Extents sizes;
  array<typename Extents::index_type, rank> strides = {};

  METAL_FUNC long offset(position index) const {
    long sum = 0;
    __tiles::repeat<rank>([&](int r) { sum += index.at[r] * strides[r]; });
    return sum;
  }

  METAL_FUNC bool holds(position index) const {
    bool inside = true;
    __tiles::repeat<rank>([&](int r) { inside &= (index.at[r] >= 0) & (index.at[r] < long(sizes.extent(r))); });
    return inside;
  }

  METAL_FUNC pointer address(long offset) const { return data + (offset >> is_nibble); }

  METAL_FUNC number read(long offset) const {
    if constexpr (is_nibble)
      return number(*address(offset) << (4 - offset % 2 * 4)) >> 4;
    else
      return data[offset];
  }

  template <class T> METAL_FUNC T read_or_zero(position index) const {
    return holds(index) ? T(read(offset(index))) : T(0);
  }

  // These two move adjacent elements in one access.
  template <int Count, class T> METAL_FUNC void read_run(long offset, thread T* values) const {
    if constexpr (Count == 1 || is_nibble) {
      __tiles::repeat<Count>([&](int i) { values[i] = T(read(offset + i)); });
    } else {
      const vec<number, Count> run = run_at<Count>(offset)->elements;
      __tiles::repeat<Count>([&](int i) { values[i] = T(run[i]); });
    }
  }

  template <int Count, class T> METAL_FUNC void write_run(long offset, const thread T* values) const {
    static_assert(!is_nibble && !is_const_v<Element>, "this tensor is constant, or takes only packed values");
    if constexpr (Count == 1) {
      data[offset] = number(*values);
    } else {
      vec<number, Count> run = number(0);
      __tiles::repeat<Count>([&](int i) { run[i] = number(values[i]); });
      run_at<Count>(offset)->elements = run;
    }
  }

  // Calls `visit` with the number and the address of each byte of a packed value that lies inside.
  template <class Format, size_t N, class Visit>
  METAL_FUNC void for_each_byte(packed_numeric_type<Format, N>, position index, const thread Visit& visit) const {
    static_assert(is_same_v<Format, __bare<Element>>, "a packed_numeric_type must have the format of its tensor");
    __tiles::repeat<N / __per_byte<Format>>([&](int i) {
      if (holds(index)) visit(i, address(offset(index)));
      index.at[0] += __per_byte<Format>;
    });
  }

  // What lies from `origin` on, with other extents where they are static.
  template <class Part> METAL_FUNC __view<Element, Part> from(position origin) const {
    array<typename Part::index_type, rank> rest, steps;
    __tiles::repeat<rank>([&](int r) { rest[r] = sizes.extent(r) - origin.at[r], steps[r] = strides[r]; });
    return {address(offset(origin)), rest, steps};
  }

  METAL_FUNC __view view() const { return *this; }

private:
  template <int Count> METAL_FUNC auto run_at(long offset) const {
    return (typename __in_space_of<Element, __run<number, Count>>::type*)address(offset);
  }
};

// Points to what the host has written of a tensor: see src/runtime/metal/resources/tensor.hpp.
template <class Element, class Extents> struct __handle {
  constant long* words = nullptr;

  METAL_FUNC __view<Element, Extents> view() const {
    using View = __view<Element, Extents>;
    constexpr int max_rank = 16;
    array<long, View::rank> sizes;
    array<typename Extents::index_type, View::rank> strides;
    __tiles::repeat<View::rank>([&](int r) {
      sizes[r] = words[1 + r];
      strides[r] = r == 0 ? 1 : words[1 + max_rank + r];
    });
    return {*(typename View::pointer constant*)words, sizes, strides};
  }
};

} // namespace metal::__tensors
