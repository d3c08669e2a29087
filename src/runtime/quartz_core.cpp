#include "engine/device.hpp"

#include <QuartzCore/QuartzCore.hpp>

CFTimeInterval CACurrentMediaTime() { return metalloid::engine::secondsNow(); }
