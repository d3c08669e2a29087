#pragma once

#include <algorithm>
#include <cstdlib>
#include <ranges>

namespace metalloid::objc {

// A list as objc/runtime.h returns them: from malloc, with a zeroed element at the end, and null when it is empty.
template <class Element, class Range> Element* copyList(const Range& range, unsigned* count) {
  const size_t size = std::ranges::size(range);
  auto* list = size ? static_cast<Element*>(std::calloc(size + 1, sizeof(Element))) : nullptr;
  if (list) std::ranges::copy(range, list);
  if (count) *count = list ? size : 0;
  return list;
}

} // namespace metalloid::objc
