// The buffers that a kernel may reach through an address that it loads. All is safe to call from any thread.
#pragma once

#include "support/range.hpp"

#include <vector>

namespace metalloid::check {

// Each call of the first is undone by one of the second.
void addAddressable(Range buffer);
void removeAddressable(Range buffer);

// In order, and with those that overlap joined.
std::vector<Range> addressableBuffers();

} // namespace metalloid::check
