#pragma once

#include <functional>

namespace metalloid::frontend {

// Runs `work` on a large stack of its own, and passes on what it throws. A crash inside it becomes an Error.
void runGuarded(const std::function<void()>& work);

} // namespace metalloid::frontend
