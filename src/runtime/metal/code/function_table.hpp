#pragma once

#include "metal/resources/buffer.hpp"

namespace metalloid::runtime {

// A buffer of 64-bit words, as <metal_visible_function_table> reads them: the number of entries, and then each handle.
template <> struct State<MTL::VisibleFunctionTable> : State<MTL::Buffer> {
  using State<MTL::Buffer>::State;
};

inline const MTL::Buffer* asBuffer(const MTL::VisibleFunctionTable* table) {
  return table ? handleOf<MTL::Buffer>(stateOf(table)) : nullptr;
}

} // namespace metalloid::runtime
