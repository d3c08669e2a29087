// The sizes of a tensor's dimensions, and positions in them. Dimension 0 is the one whose elements are adjacent.
#pragma once

#include <metal_array>

namespace metal::__tensors {

constexpr constant size_t dynamic_extent = ~size_t(0);

template <class Index, size_t... Extents> struct extents {
  using index_type = Index;
  using size_type = make_unsigned_t<Index>;
  using rank_type = size_t;

  METAL_FUNC static constexpr rank_type rank() { return sizeof...(Extents); }
  METAL_FUNC static constexpr rank_type rank_dynamic() { return (0 + ... + (Extents == dynamic_extent)); }
  METAL_FUNC static constexpr size_t static_extent(rank_type r) {
    size_t dimension = 0, found = 0;
    return ((found |= Extents * (dimension++ == r)), ..., found);
  }

  METAL_FUNC constexpr extents() : __sizes{Index(Extents == dynamic_extent ? 0 : Extents)...} {}

  // It takes a size for every dimension, or only for the dynamic ones.
  template <class Size, size_t Count, enable_if_t<Count == rank() || Count == rank_dynamic(), bool> = true>
  METAL_FUNC constexpr extents(const thread array<Size, Count>& sizes) : extents() {
    size_t dimension = 0, next = 0;
    ((__sizes[dimension++] = Extents == dynamic_extent ? Index(sizes[next]) : Index(Extents),
      next += Extents == dynamic_extent || Count == rank()),
     ...);
  }

  template <class... Sizes, enable_if_t<(is_convertible_v<Sizes, Index> && ...), bool> = true,
            enable_if_t<sizeof...(Sizes) == rank() || sizeof...(Sizes) == rank_dynamic(), bool> = true>
  METAL_FUNC constexpr extents(Sizes... sizes) : extents(array<Index, sizeof...(Sizes)>{Index(sizes)...}) {}

  template <class Other, size_t... Others, enable_if_t<sizeof...(Others) == rank(), bool> = true>
  METAL_FUNC constexpr extents(const thread extents<Other, Others...>& other) : extents(other.__sizes) {}

  METAL_FUNC constexpr index_type extent(rank_type r) const { return __sizes[r]; }

  array<Index, sizeof...(Extents)> __sizes;
};

template <class Index, class Dimensions> struct __all_dynamic;
template <class Index, int... Dimensions>
struct __all_dynamic<Index, __sequence<int, Dimensions...>>
    : __identity<extents<Index, (dynamic_extent | Dimensions)...>> {};
template <class Index, size_t Rank> using dextents = typename __all_dynamic<Index, __indices<Rank>>::type;

// An element's indices, from separate integers or from an array. Dimensions that they leave out get 0.
template <size_t Rank> struct __position {
  template <class... Indices, enable_if_t<(is_convertible_v<Indices, long> && ...), bool> = true>
  METAL_FUNC __position(Indices... indices) : at{long(indices)...} {
    static_assert(sizeof...(Indices) == Rank, "a tensor takes one index for each of its dimensions");
  }
  template <class Index, size_t Count>
  METAL_FUNC __position(const thread array<Index, Count>& indices)
      : __position(indices, __indices<(Count < Rank ? Count : Rank)>()) {}

  array<long, Rank> at;

private:
  template <class Indices, int... Dimensions>
  METAL_FUNC __position(const thread Indices& indices, __sequence<int, Dimensions...>)
      : at{long(indices[Dimensions])...} {}
};

} // namespace metal::__tensors
