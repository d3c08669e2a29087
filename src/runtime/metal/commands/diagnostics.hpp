// What a command buffer that failed can tell, beyond its error's text.
#pragma once

#include "metal/commands/command_buffer.hpp"

namespace metalloid::runtime {

template <> struct State<MTL::CommandBufferEncoderInfo> : Labelled {
  std::vector<Ref<NS::Object>> signposts;
  Range steps; // of the command buffer, which hold this encoder's commands alone
  MTL::CommandEncoderErrorState errorState = MTL::CommandEncoderErrorStateUnknown;
};

// For one whose steps are all finished: puts the encoders' states in its error, and the checker's errors in its logs.
void describeFailure(CommandBuffer& commands);

} // namespace metalloid::runtime
