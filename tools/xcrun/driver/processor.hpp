// What the drivers do for the processor that they were built for.
#pragma once

#include "driver/arguments.hpp"

namespace metalloid::sdk {

// Whether the triple is for Linux on this processor.
bool isThisMachine(std::string_view triple);

// Whether the option chooses an Arm processor that the host cannot be taken for.
bool choosesAnotherProcessor(std::string_view option);

// What Apple's Clang takes for granted of the processor, and Linux's does not.
Words processorDefaults(const Arguments& arguments);

} // namespace metalloid::sdk
