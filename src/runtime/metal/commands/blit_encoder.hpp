#pragma once

#include "metal/commands/encoder.hpp"
#include "metal/textures/layout.hpp"

namespace metalloid::runtime {

template <> struct State<MTL::BlitCommandEncoder> : State<MTL::CommandEncoder> {
  using State<MTL::CommandEncoder>::State;

  // The addresses of the bytes.
  Range use(const MTL::Buffer* handle, uint64_t offset, uint64_t size, bool writes);
  State<MTL::IndirectCommandBuffer>& use(const MTL::IndirectCommandBuffer* handle, NS::Range range);

  void copyBytes(const MTL::Buffer* source, uint64_t sourceOffset, const MTL::Buffer* destination,
                 uint64_t destinationOffset, uint64_t size);
};

// Encodes a copy of a box that is not empty. Each place counts from the start of its resource, which is held.
void copyBox(CommandBuffer& commands, const State<MTL::Resource>& destination, const Pitched& to,
             const State<MTL::Resource>& source, const Pitched& from, MTL::Size box, uint64_t texelSize);

} // namespace metalloid::runtime
