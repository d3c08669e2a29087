#pragma once

namespace llvm {
class Function;
}

namespace metalloid::cpu {

// Has each fast rsqrt be a plain division by a root that is marked as approximate, for the pass below to find.
void markFastReciprocalRoots(llvm::Function& function);

// Replaces those that are 32 lanes wide with AVX-512's estimate, refined to within Metal's 2 ulp. AVX2's has too few
// bits: refining it takes longer than the division.
void estimateReciprocalRoots(llvm::Function& function);

} // namespace metalloid::cpu
