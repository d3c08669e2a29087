#pragma once

#include "engine/device.hpp"

namespace metalloid::cpu {

engine::Device& device();

} // namespace metalloid::cpu
