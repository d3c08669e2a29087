// What Apple's API validation refuses, and Metalloid runs all the same.
#pragma once

#include "metal/commands/dispatcher.hpp"

namespace metalloid::runtime {

// For a message: by its label, or else by its length.
std::string nameOf(const State<MTL::Allocation>& resource);

// For the dispatch that is being added. It also tells the command buffer's hazards of the buffers.
std::vector<check::Misuse> validateArguments(Dispatcher& dispatcher, CommandBuffer& commands);

// Gives the addresses that the dispatch may reach through pointers, once the command buffer has been committed.
check::Resident residentFor(Dispatcher& dispatcher, CommandBuffer& commands);

// Resources that only the command buffer still holds, although it was to leave that to the program.
std::vector<check::Misuse> releasedResources(const CommandBuffer& commands);

// For a call that keeps the two copies of a managed resource in step. Nothing unless check::validatesCalls().
std::vector<check::Misuse> misusedStorage(const State<MTL::Allocation>& resource, std::string_view call);

} // namespace metalloid::runtime
