// A device with its queue and the program's kernels. Every failure is thrown, as one line that names the cause.
#pragma once

#include "calling/submit.hpp"

#include <bit>
#include <functional>
#include <span>
#include <string>
#include <vector>

namespace metalloid::command {

using Buffer = NS::SharedPtr<MTL::Buffer>;
using Library = NS::SharedPtr<MTL::Library>;
using Pipeline = NS::SharedPtr<MTL::ComputePipelineState>;

// As "cpu (its model)".
std::string describe(const MTL::Device* device);

struct Argument {
  Argument(const Buffer& buffer, size_t offset = 0) : buffer(buffer.get()), offset(offset) {}
  Argument(uint32_t value) : word(value) {}
  Argument(float value) : word(std::bit_cast<uint32_t>(value)) {}

  MTL::Buffer* buffer = nullptr;
  size_t offset = 0;
  uint32_t word = 0; // passed if there is no buffer
};

struct Dispatch {
  Pipeline pipeline;
  std::vector<Argument> arguments;
  MTL::Size threads;
  MTL::Size groupSize;
};

class Context {
public:
  explicit Context(const std::string& deviceName);

  MTL::Device* device() const { return queue_.device(); }
  MTL::CommandQueue* queue() const { return queue_.handle(); }

  Library compile(const std::string& source) const;
  // From `library`, else from the one that is embedded in the program.
  Pipeline pipeline(const std::string& kernel, const Library& library = {}) const;

  // Refuses work that needs more arrays of `elements` 32-bit values than the device or the host has room for.
  void requireRoom(uint64_t elements, unsigned onDevice, unsigned onHost) const;

  Buffer allocate(size_t bytes, MTL::ResourceOptions options) const;

  // These buffers are private, so that timing a kernel never times a transfer.
  Buffer allocate(size_t bytes) const;
  Buffer upload(std::span<const std::byte> bytes) const;
  void download(const Buffer& buffer, std::span<std::byte> bytes) const;
  void fill(const Buffer& buffer, uint8_t value) const;

  // Both wait, and return the seconds that the device took.
  double run(const Dispatch& dispatch) const;
  double submit(const std::function<void(MTL::CommandBuffer*)>& encode) const;

private:
  void blit(const std::function<void(MTL::BlitCommandEncoder*)>& encode) const;

  calling::Queue& queue_;
};

} // namespace metalloid::command
