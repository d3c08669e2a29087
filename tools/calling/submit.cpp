#include "calling/submit.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>

namespace metalloid::calling {
namespace {

NS::SharedPtr<MTL::Buffer> bufferOver(MTL::Device* device, const Memory& memory) {
  MTL::Buffer* buffer = memory.isOnGpu
                            ? Metalloid::newBufferAtAddress(device, MTL::GPUAddress(memory.data), memory.size)
                            : device->newBuffer(memory.data, memory.size, MTL::ResourceStorageModeShared, nullptr);
  if (!buffer)
    throw Failure(fmt::format("{} has no room for an array of {} bytes", Metalloid::identifier(device), memory.size));
  return NS::TransferPtr(buffer);
}

} // namespace

Queue& Queue::of(MTL::Device* device, std::optional<void*> stream) {
  static std::mutex mutex;
  // Other threads may still be calling kernels as the program exits.
  static auto& all = *new std::map<std::pair<MTL::Device*, std::optional<void*>>, Queue>();
  const std::lock_guard lock(mutex);
  Queue& queue = all[{device, stream}];
  if (!queue.queue_)
    queue.queue_ =
        NS::TransferPtr(stream ? Metalloid::newCommandQueueOnStream(device, *stream) : device->newCommandQueue());
  if (!queue.queue_) throw Failure(fmt::format("{} cannot make a command queue", Metalloid::identifier(device)));
  return queue;
}

double Queue::submit(Until until, const std::function<void(MTL::CommandBuffer*)>& encode) {
  const auto pool = newPool();
  MTL::CommandBuffer* commands = queue_->commandBuffer();
  // A GPU keeps to its own clock only for a program that asks for times.
  if (until == Until::Timed) commands->GPUStartTime();
  encode(commands);
  if (const NS::Error* error = Metalloid::encodingError(commands)) throw Failure(error);
  {
    const std::lock_guard lock(committing_);
    commands->commit();
  }
  if (until == Until::Started) return 0;
  commands->waitUntilCompleted();
  if (const NS::Error* error = commands->error()) throw Fault(error);
  return until == Until::Timed ? commands->GPUEndTime() - commands->GPUStartTime() : 0;
}

Buffers::Buffers(MTL::Device* device, std::span<const Memory> pieces) : places_(pieces.size()) {
  std::vector<size_t> onHost;
  for (size_t i = 0; i < pieces.size(); ++i) {
    if (pieces[i].size == 0) continue;
    if (pieces[i].isOnGpu)
      places_[i].buffer = bufferOver(device, pieces[i]);
    else
      onHost.push_back(i);
  }
  std::ranges::sort(onHost, {}, [&](size_t i) { return pieces[i].data; });
  // With unified memory each piece keeps its own bounds, which the checker holds a kernel to.
  const auto belongsTo = [isUnified = device->hasUnifiedMemory()](const Memory& piece, const Memory& whole) {
    return isUnified ? piece.data == whole.data && piece.size == whole.size : piece.data < whole.data + whole.size;
  };
  for (auto first = onHost.begin(); first != onHost.end();) {
    Memory whole = pieces[*first];
    auto last = first + 1;
    for (; last != onHost.end() && belongsTo(pieces[*last], whole); ++last)
      whole.size = std::max<size_t>(whole.size, pieces[*last].data - whole.data + pieces[*last].size);
    const auto buffer = bufferOver(device, whole);
    for (; first != last; ++first) places_[*first] = {buffer, size_t(pieces[*first].data - whole.data)};
  }
}

} // namespace metalloid::calling
