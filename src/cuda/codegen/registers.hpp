// Rough counts of a thread's registers.
#pragma once

#include <llvm/Analysis/LoopInfo.h>
#include <llvm/IR/Instructions.h>

namespace metalloid::cuda {

constexpr unsigned mostRegisters = 256;

constexpr unsigned registersOfAThread(unsigned threadsPerBlock) {
  constexpr unsigned registersOfABlock = 65536;
  return std::min(mostRegisters, registersOfABlock / threadsPerBlock);
}

inline unsigned wordsOf(const llvm::Instruction& value) {
  return llvm::divideCeil(value.getDataLayout().getTypeStoreSize(value.getType()), 4);
}

// From one iteration to the next.
inline unsigned wordsCarriedBy(const llvm::Loop& loop) {
  unsigned words = 0;
  for (const llvm::PHINode& phi : loop.getHeader()->phis()) words += wordsOf(phi);
  return words;
}

} // namespace metalloid::cuda
