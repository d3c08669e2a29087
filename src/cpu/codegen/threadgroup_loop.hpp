// The loops that run a widened kernel over SIMD-groups and threadgroups.
#pragma once

#include "ir/launch.hpp"
#include "passes/parameters.hpp"

namespace llvm {
class Function;
}

namespace metalloid::cpu {

constexpr const char* entryName = "metalloid_run";
// A uint64_t: the bytes that the frames of one threadgroup's SIMD-groups take.
constexpr const char* framesSizeName = "metalloid_frames_size";

using Entry = void(const passes::ParameterBlock* parameters, uint64_t firstGroup, uint64_t groupCount,
                   std::byte* threadgroupMemory, std::byte* frames);

// Has a SIMD-group give way to the others in each iteration of a loop that may be waiting for one of them. The
// function must be linear.
void yieldInSpinLoops(llvm::Function& function);

// Makes the Entry out of a widened kernel, which is deleted. At a barrier a SIMD-group notes where to go on and the
// next one runs. What it needs afterwards is computed again, or kept in its frame.
llvm::Function& buildThreadgroupLoop(llvm::Function& kernel, const passes::PreparedKernel& prepared,
                                     const ir::Variant& variant);

} // namespace metalloid::cpu
