#pragma once

#include "cpu/codegen/target.hpp"
#include "ir/intrinsics.hpp"

namespace llvm {
class Function;
}

namespace metalloid::cpu {

// With fewer lanes, too few chains of instructions would overlap.
constexpr unsigned sliceWidth = ir::simdWidth / 2;

// Where the lanes cannot tell that they run in lockstep, and fewer of them would run better, makes the kernel that of
// a slice of a SIMD-group. Lane and Simdgroup then count within and among the slices. It comes after
// `rewriteAddresses`.
void sliceSimdgroups(llvm::Function& function, const Target& target);

} // namespace metalloid::cpu
