// Turns bindings and a grid into a dispatch of the command buffer's current batch.
#pragma once

#include "ir/texture.hpp"
#include "metal/code/pipeline.hpp"
#include "metal/commands/command_buffer.hpp"

namespace metalloid::runtime {

constexpr size_t slotCount = ir::lastArgumentIndex + 1;

// These throw an Error for an index past the last, for an offset past the end, and for a length that none may have.
size_t checkedIndex(size_t index, ir::ArgumentTable table = ir::ArgumentTable::Buffers);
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
    Access noted = Access::None; // in the batch's uses
  };

  struct TextureSlot {
    State<MTL::Texture>* texture = nullptr;
    Access noted = Access::None;
  };

  // The command buffer holds all that these point to.
  struct Bindings {
    State<MTL::ComputePipelineState>* pipeline = nullptr;
    std::array<Slot, slotCount> slots;
    std::array<uint32_t, slotCount> threadgroupLengths{};
    // These go up to the last index that has been set.
    std::vector<TextureSlot> textures;
    std::vector<ir::SamplerSettings> samplers;
  };

  // The allocations that an encoder's kernels may reach through addresses, each with whether they write to it.
  using Declared = std::vector<std::pair<const State<MTL::Allocation>*, bool>>;

  // For the commands of an indirect command buffer, the last two are those of the encoder that executes it.
  Dispatcher(CommandBuffer& commands, bool isConcurrent, const Bindings* ofEncoder = nullptr,
             std::shared_ptr<Declared> declared = nullptr);

  void setPipeline(const MTL::ComputePipelineState* handle);
  void setBuffer(const MTL::Buffer* handle, uint64_t offset, size_t index);
  void setBufferOffset(uint64_t offset, size_t index);
  void setBytes(const void* bytes, size_t length, size_t index);
  void setThreadgroupMemoryLength(size_t length, size_t index);
  void setTexture(const MTL::Texture* handle, size_t index);
  void setSampler(const ir::SamplerSettings& settings, size_t index);

  // Makes bindings that were set for an earlier batch serve the current one.
  void carryOver();

  // The next dispatch comes after all so far. To the checker, the others order only the uses of that resource, and of
  // textures.
  void passBarrier();
  void passBarrier(const State<MTL::Allocation>& resource);
  void passTextureBarrier();

  void dispatch(const Grid& grid);
  void dispatchIndirect(const MTL::Buffer* handle, uint64_t offset, MTL::Size groupSize);

  // Null if it has none, as with setBytes.
  State<MTL::Resource>* resourceOf(const ir::Argument& argument) const;

  // A deferred step reads them after the encoder is gone.
  const std::shared_ptr<Declared>& declared() {
    if (!declared_) declared_ = std::make_shared<Declared>();
    return declared_;
  }

  Bindings bound;
  const Bindings* const inherited;
  bool followsPointers = false; // some kernel so far does

private:
  State<MTL::ComputePipelineState>& pipeline() const;
  State<MTL::Texture>* textureAt(size_t index) const;
  void noteUse(const State<MTL::Resource>& resource, Access& noted, Access access);
  void forgetUses();
  ir::Binding copyToScratch(const void* bytes, size_t length);
  ir::Binding bindBuffer(const ir::Argument& argument, passes::ArgumentUse use);
  ir::Binding bindTexture(const ir::Argument& argument, passes::ArgumentUse use);
  ir::Binding bindSampler(const ir::Argument& argument);
  void bindArguments(const passes::PreparedKernel& kernel, std::vector<ir::Binding>& bindings);
  void validate(engine::Dispatch& dispatch);
  void add(engine::Dispatch dispatch);

  std::shared_ptr<Declared> declared_;
  check::Encoder checked_;
  CommandBuffer& commands_;
  const bool overlaps_; // dispatches with no barrier between them
  bool followsBarrier_ = true;
  check::Mode checkMode_ = check::Mode::Off;                // of the last dispatch
  std::vector<const State<MTL::Texture>*> checkedTextures_; // that dispatches have had since the last barrier on them
};

} // namespace metalloid::runtime
