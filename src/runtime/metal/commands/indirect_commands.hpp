// Indirect command buffers: lists on the host, which are encoded afresh each time that they run.
#pragma once

#include "metal/commands/dispatcher.hpp"

namespace metalloid::runtime {

struct IndirectSettings {
  MTL::IndirectCommandType commandTypes = 0;
  bool inheritPipelineState = false, inheritBuffers = false;
  NS::UInteger maxKernelBufferBindCount = 0, maxKernelThreadgroupMemoryBindCount = slotCount;
  NS::UInteger maxVertexBufferBindCount = 0, maxFragmentBufferBindCount = 0;
  bool supportRayTracing = false, supportDynamicAttributeStride = false;
};

struct IndirectCommand {
  struct Slot {
    Ref<MTL::Buffer> buffer;
    uint64_t offset = 0;
    uint32_t threadgroupLength = 0;
  };

  Slot& slotAt(size_t index);

  Ref<MTL::ComputePipelineState> pipeline;
  std::vector<Slot> slots; // up to the last that is set
  Grid grid;
  bool hasBarrier = false;
};

// Safe to share between threads. Its memory holds nothing, and gives it an address.
template <> struct State<MTL::IndirectCommandBuffer> : State<MTL::Buffer> {
  using State<MTL::Buffer>::State;

  // Throws an Error unless it has all of these commands.
  void requireRange(NS::Range range) const;

  std::vector<IndirectCommand> read(NS::Range range);
  void write(size_t first, std::vector<IndirectCommand> replacements);
  void reset(NS::Range range);

  // Gives the dispatcher each command that has a grid. `inherited` is what the encoder had.
  void replay(NS::Range range, const Dispatcher::Bindings& inherited, Dispatcher& dispatcher);

  IndirectSettings settings;
  std::mutex mutex;
  std::vector<IndirectCommand> commands; // their number never changes
};

} // namespace metalloid::runtime
