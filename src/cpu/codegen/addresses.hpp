// Addresses in the form that widens well.
#pragma once

#include <cstdint>

namespace llvm {
class Function;
class Module;
class Twine;
class Value;
} // namespace llvm

namespace metalloid::cpu {

// The section of the globals that stand for a SIMD-group's own memory until they get their place in its frame.
constexpr const char* frameSection = "frame";

llvm::Value* addToFrame(llvm::Module& module, uint64_t size, const llvm::Twine& name);

// Gives each variable that is still in memory room for 32 lanes. Where its accesses allow, the lanes' elements are
// interleaved, so that one index in all lanes is one vector. An access to a known object of under 2 GiB becomes that
// object plus a 32-bit offset. The function must be scalarised.
void rewriteAddresses(llvm::Function& function, bool smallBuffers);

// A vector access may reach outside what its active lanes touch, and a kernel may read well past the end of an array
// and drop the value.
constexpr unsigned scratchPadding = 64 << 10;

// Whether only this thread of the host uses what the pointer points into, which has padding all around.
bool pointsToScratch(const llvm::Value* pointer);

} // namespace metalloid::cpu
