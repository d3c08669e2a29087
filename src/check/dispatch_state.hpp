// What all the monitors of a dispatch share.
#pragma once

#include "check/dispatch.hpp"
#include "check/order/ordering.hpp"

namespace metalloid::check {

struct DispatchState {
  DispatchState(Epoch& epoch, uint32_t position);

  // Whether the object is an argument that the encoder has not set.
  bool isUnbound(uint32_t object) const;

  Epoch& epoch;
  const uint32_t position; // in the epoch
  const Dispatch& dispatch;
  std::vector<Bounds> bounds;   // of the kernel's objects, then of the other buffers that it may reach, in order
  std::vector<bool> mayRace;    // for each of those
  std::vector<bool> isResident; // likewise
  AllHandovers handovers;
  std::atomic<bool> isAbandoned = false;
};

} // namespace metalloid::check
