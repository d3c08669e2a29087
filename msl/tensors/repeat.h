#pragma once

#include <metal_type_traits>

namespace metal::__tiles {

template <class Body, int... Steps> METAL_FUNC void repeat(const thread Body& body, __sequence<int, Steps...>) {
  (body(Steps), ...);
}

// Calls `body` with 0 to Count - 1. The calls are written out, so that the arrays that it indexes live in registers,
// unless there are too many for that.
template <int Count, class Body> METAL_FUNC void repeat(const thread Body& body) {
  if constexpr (Count <= 256)
    repeat(body, __indices<Count>());
  else
    for (int step = 0; step < Count; ++step) body(step);
}

} // namespace metal::__tiles
