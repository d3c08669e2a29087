// Running work on memory that belongs to the caller.
#pragma once

#include "calling/objects.hpp"

#include <functional>
#include <mutex>
#include <optional>
#include <span>
#include <vector>

namespace metalloid::calling {

struct Memory {
  std::byte* data = nullptr;
  size_t size = 0;
  bool isOnGpu = false;
};

class Queue {
public:
  // There is one for each device and CUDA stream, and one of Metalloid's own for each device.
  static Queue& of(MTL::Device* device, std::optional<void*> stream = std::nullopt);

  MTL::Device* device() const { return queue_->device(); }
  MTL::CommandQueue* handle() const { return queue_.get(); }

  enum class Until { Started, Finished, Timed };

  // Returns the seconds that the device took, if the work is `Timed`.
  double submit(Until until, const std::function<void(MTL::CommandBuffer*)>& encode);

private:
  NS::SharedPtr<MTL::CommandQueue> queue_;
  std::mutex committing_;
};

// Buffers over some pieces of memory. Pieces that overlap on the host do so on the device too.
class Buffers {
public:
  struct Place {
    NS::SharedPtr<MTL::Buffer> buffer; // null for an empty piece
    size_t offset = 0;
  };

  Buffers(MTL::Device* device, std::span<const Memory> pieces);
  const Place& operator[](size_t piece) const { return places_[piece]; }

private:
  std::vector<Place> places_;
};

} // namespace metalloid::calling
