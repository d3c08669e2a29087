#pragma once

#include "support/row_copy.hpp"

#include <functional>
#include <span>

namespace metalloid::coherence {

// Moves bytes to and from one allocation on a device, whatever kernels are running. `host` stands for offset 0. Each
// call returns when its bytes have arrived, and throws if the device is lost.
class Link {
public:
  virtual ~Link() = default;

  // Says that this host memory outlives the link, which may therefore pin it.
  virtual void offerForPinning(std::byte* host) = 0;

  virtual void send(std::span<const Range> ranges, const std::byte* host) = 0;
  virtual void fetch(Range range, std::byte* host) = 0;

  // The device's side of these is an offset, and the other an address of the host.
  virtual void sendRows(const RowCopy& copy) = 0;
  virtual void fetchRows(const RowCopy& copy) = 0;

  // Shows the device's bytes, a piece at a time. This alone may be called on several threads at once.
  virtual void inspect(Range range, const std::function<void(Range piece, const std::byte* bytes)>& visit) = 0;

  // Stores the bytes of `now` that differ from `before`, and leaves every other byte alone. Both start at the range.
  virtual void patch(Range range, const std::byte* now, const std::byte* before) = 0;
};

} // namespace metalloid::coherence
