// What all the watchers of a dispatch share.
#pragma once

#include "check/ordering.hpp"
#include "check/subject.hpp"

namespace metalloid::check {

struct Scene {
  Scene(Window& window, uint32_t dispatch);

  // Whether the object is an argument that the encoder has not set.
  bool isUnbound(uint32_t object) const;

  Window& window;
  const uint32_t dispatch;
  const Subject& subject;
  std::vector<Bounds> bounds; // of the kernel's objects, then of the other buffers that it may reach, in order
  std::vector<bool> mayRace;  // for each of those
  AllHandovers handovers;
  std::atomic<bool> isAbandoned = false;
};

} // namespace metalloid::check
