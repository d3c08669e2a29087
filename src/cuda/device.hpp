#pragma once

#include "engine/device.hpp"

namespace metalloid::cuda {

struct Discovery {
  std::vector<engine::Device*> devices;
  std::string whyNone;
};

// The first call loads the driver.
const Discovery& discover();

} // namespace metalloid::cuda
