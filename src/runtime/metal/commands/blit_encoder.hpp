#pragma once

#include "metal/commands/encoder.hpp"

namespace metalloid::runtime {

template <> struct State<MTL::BlitCommandEncoder> : State<MTL::CommandEncoder> {
  using State<MTL::CommandEncoder>::State;

  // The addresses of the bytes.
  Range use(const MTL::Buffer* handle, uint64_t offset, uint64_t size, bool writes);
  State<MTL::IndirectCommandBuffer>& use(const MTL::IndirectCommandBuffer* handle, NS::Range range);

  void copyBytes(const MTL::Buffer* source, uint64_t sourceOffset, const MTL::Buffer* destination,
                 uint64_t destinationOffset, uint64_t size);
};

} // namespace metalloid::runtime
