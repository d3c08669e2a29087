#pragma once

#include "tree.hpp"

namespace metalloid::test::random {

// The kernel and its helpers as MSL, after a comment that gives the launch.
std::string print(const Kernel& kernel);

} // namespace metalloid::test::random
