// Accesses to several words for each lane. Sixteen bytes move at a time, and are transposed in registers.
#pragma once

#include "cpu/codegen/widener.hpp"

namespace metalloid::cpu {

constexpr unsigned wordsInAChunk = 4, chunkSize = 16;

// There is an address for each word of a register. Returns a register for each of the `count` words at them.
Parts loadChunk(llvm::IRBuilder<>& builder, llvm::ArrayRef<llvm::Value*> addresses, unsigned count,
                const llvm::Instruction& original);

// For an access to two or more whole words.
Parts loadTransposed(Widener& widener, llvm::Instruction& load);
void storeTransposed(Widener& widener, llvm::Instruction& store);

} // namespace metalloid::cpu
