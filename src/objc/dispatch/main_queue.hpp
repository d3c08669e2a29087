// The main queue's work, for the main thread's run loop.
#pragma once

#include <chrono>

namespace metalloid::dispatch {

// Waits until there is work, or the deadline, or a wake-up. Then runs what there is, and says whether it ran any.
bool runMainQueue(std::chrono::steady_clock::time_point deadline);

void wakeMainQueue();

} // namespace metalloid::dispatch
