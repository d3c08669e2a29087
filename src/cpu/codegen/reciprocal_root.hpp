#pragma once

#include "cpu/codegen/target.hpp"

namespace llvm {
class Function;
}

namespace metalloid::cpu {

// Has each fast rsqrt be a plain division by a root that is marked as approximate, for the pass below to find.
void markFastReciprocalRoots(llvm::Function& function);

// Replaces those that are 32 lanes wide with the target's estimate, refined to within Metal's 2 ulp.
void estimateReciprocalRoots(llvm::Function& function, const Target& target);

} // namespace metalloid::cpu
