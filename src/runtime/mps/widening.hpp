// The engines multiply operands of one type, so a narrower input is copied first.
#pragma once

#include "metal/commands/command_buffer.hpp"
#include "mps/matrix.hpp"

namespace metalloid::runtime {

// Encodes a copy of a window of halves or bfloats as floats, in memory that the command buffer holds. The window has
// been checked, and is not empty.
engine::Operand widenToFloat(CommandBuffer& commands, const StridedArray& array, const Window& window);

} // namespace metalloid::runtime
