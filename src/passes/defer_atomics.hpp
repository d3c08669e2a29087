// Atomics that nothing in the dispatch can observe, such as the one with which each threadgroup adds to a total.
#pragma once

namespace llvm {
class Function;
}

namespace metalloid::passes {

// Marks the relaxed integer atomics at a fixed place in a buffer that no other argument overlaps, if the kernel has no
// fence and does nothing else with that buffer than such atomics of one kind. Returns whether there are any.
bool markDeferrableAtomics(llvm::Function& kernel);

// In an engine's entry, which runs many threadgroups, has the marked atomics gather in a variable that is applied once
// before returning. The buffers' addresses must be loaded in the entry block.
void deferAtomics(llvm::Function& entry);

} // namespace metalloid::passes
