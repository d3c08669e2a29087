// Turns bindings and a grid into a dispatch of the command buffer's current batch.
#pragma once

#include "metal/code/pipeline.hpp"
#include "metal/commands/command_buffer.hpp"

namespace metalloid::runtime {

constexpr size_t slotCount = ir::lastArgumentIndex + 1;

// These throw an Error for an index past the last, for an offset past the end, and for a length that none may have.
size_t checkedIndex(size_t index);
void requireOffset(const State<MTL::Buffer>& buffer, uint64_t offset, size_t index);
uint32_t checkedThreadgroupLength(size_t length);

struct Grid {
  MTL::Size size{0, 0, 0}, groupSize{0, 0, 0};
  bool isInThreadgroups = false;

  bool isEmpty() const { return size.width == 0 || size.height == 0 || size.depth == 0; }
};

// Its methods throw an Error for misuse.
class Dispatcher {
  enum class Access : uint8_t { None, Read, Write };

public:
  struct Slot {
    State<MTL::Buffer>* buffer = nullptr;
    ir::Binding binding;
    uint32_t scratch = 0;        // which holds the bytes
    Access noted = Access::None; // in the batch's uses
  };

  // The command buffer holds all that these point to.
  struct Bindings {
    State<MTL::ComputePipelineState>* pipeline = nullptr;
    std::array<Slot, slotCount> slots;
    std::array<uint32_t, slotCount> threadgroupLengths{};
  };

  Dispatcher(CommandBuffer& commands, bool isConcurrent);

  void setPipeline(const MTL::ComputePipelineState* handle);
  void setBuffer(const MTL::Buffer* handle, uint64_t offset, size_t index);
  void setBufferOffset(uint64_t offset, size_t index);
  void setBytes(const void* bytes, size_t length, size_t index);
  void setThreadgroupMemoryLength(size_t length, size_t index);

  // Makes bindings that were set for an earlier batch serve the current one.
  void carryOver();

  // The next dispatch comes after all so far. To the checker, the second orders only the uses of that resource.
  void passBarrier();
  void passBarrier(const State<MTL::Allocation>& resource);

  void dispatch(const Grid& grid);
  void dispatchIndirect(const MTL::Buffer* handle, uint64_t offset, MTL::Size groupSize);

  Bindings bound;
  bool followsPointers = false; // some kernel so far does

private:
  State<MTL::ComputePipelineState>& pipeline() const;
  void noteUse(Slot& slot, Access access);
  ir::Binding bindBuffer(const ir::Argument& argument, passes::ArgumentUse use);
  void bindArguments(const passes::PreparedKernel& kernel, std::vector<ir::Binding>& bindings);
  void add(engine::Dispatch dispatch);

  check::Encoder checked_;
  CommandBuffer& commands_;
  const bool overlaps_; // dispatches with no barrier between them
  bool followsBarrier_ = true;
  check::Mode checkMode_ = check::Mode::Off; // of the last dispatch
};

} // namespace metalloid::runtime
