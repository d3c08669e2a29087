// How the library reaches the program other than by a result.
#pragma once

#include <functional>

namespace metalloid {

// Calls a function that the program supplied, inside an autorelease pool. An exception has nowhere to go but the log.
void callProgram(const std::function<void()>& function);

} // namespace metalloid
