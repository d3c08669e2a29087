#pragma once

#include <string>

namespace metalloid {

// The host's, for people to read.
std::string processorName();

} // namespace metalloid
