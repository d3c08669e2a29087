#pragma once

#include <functional>

namespace metalloid {

// Runs `body` on a detached thread, to which none of the program's asynchronous signals are delivered.
void startThread(const char* name, std::function<void()> body);

} // namespace metalloid
