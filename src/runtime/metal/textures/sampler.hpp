#pragma once

#include "ir/texture.hpp"
#include "metal/device.hpp"

namespace metalloid::runtime {

template <> struct State<MTL::SamplerState> : DeviceChild {
  State(MTL::Device* maker, const ir::SamplerSettings& chosen) : DeviceChild(maker), settings(chosen) {}

  const ir::SamplerSettings settings;
};

// The settings with these bounds on the level.
ir::SamplerSettings withLevels(ir::SamplerSettings settings, float lowest, float highest);

} // namespace metalloid::runtime
