#pragma once

#include "passes/prepare/prepare.hpp"

namespace metalloid::passes {

// For the loops over a thread's array of addresses.
constexpr unsigned arrayUnrollBudget = 128;

// Works out what the kernel does with each argument, and whether it follows pointers, logs or traps.
void findUses(llvm::Function& function, PreparedKernel& kernel);

// Whether every access is to an argument, a variable or the log, rather than through an address that was loaded.
bool accessesOnlyKnownObjects(llvm::Function& function);

} // namespace metalloid::passes
