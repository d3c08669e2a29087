// An address as a sum, which shows how two accesses lie to each other.
#pragma once

#include "passes/analysis/uniformity.hpp"

#include <llvm/IR/IRBuilder.h>

namespace metalloid::cpu {

struct AddressForm {
  struct Term {
    llvm::Value* value;
    bool isUnsigned; // how it is extended, if it is narrower than the sum
    int64_t factor;
    bool operator==(const Term&) const = default;
  };

  explicit AddressForm(llvm::Instruction& access); // a load or a store

  bool differsByAConstant(const AddressForm& other) const;
  // Any two lanes' addresses differ by a multiple of this.
  uint64_t laneStride(const passes::Uniformity& uniformity) const;
  // The values in the sum that vary, and the sum of the others.
  llvm::SmallVector<llvm::Value*, 2> varyingValues(const passes::Uniformity& uniformity) const;
  llvm::Value* createUniformPart(llvm::IRBuilderBase& builder, const passes::Uniformity& uniformity) const;

  llvm::Value* base = nullptr;
  llvm::SmallVector<Term, 4> terms;
  int64_t constant = 0;
  bool isNarrow = false; // the terms are summed in 32 bits
};

// The two parts of what `rewriteAddresses` made an object plus a 32-bit offset, or nulls.
std::pair<llvm::Value*, llvm::Value*> baseAndOffset(llvm::Value* pointer);

// The pointer plus a constant, in the same form.
llvm::Value* createDisplaced(llvm::IRBuilderBase& builder, llvm::Value* pointer, int64_t bytes);

// Whether no byte is in one of the first objects and also in one of the second.
bool areDistinct(llvm::ArrayRef<const llvm::Value*> some, llvm::ArrayRef<const llvm::Value*> others);

// Whether a load may go on a little past what the kernel reads there.
bool mayReadPast(const llvm::Value* pointer);

} // namespace metalloid::cpu
