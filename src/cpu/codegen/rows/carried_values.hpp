// The values that a loop hands from one iteration to the next, where the iterations may still run side by side.
#pragma once

#include "ir/intrinsics.hpp"

#include <llvm/Analysis/LoopInfo.h>
#include <llvm/Analysis/ScalarEvolution.h>
#include <llvm/IR/IRBuilder.h>

namespace metalloid::cpu {

// It moves by the same step in each iteration.
struct Induction {
  llvm::Value* at(llvm::IRBuilderBase& builder, llvm::Value* iteration) const;

  llvm::PHINode* phi;
  llvm::Value *start, *step;
};

std::optional<Induction> asInduction(llvm::PHINode& phi, const llvm::Loop& loop, llvm::ScalarEvolution& evolution);

// Its terms may be combined in any order.
struct Total {
  llvm::PHINode* phi;
  ir::Reduction reduction;
};

// Values that some iterations replace together. With a key, those do whose candidate for it compares so with the key.
struct Selection {
  llvm::Value* condition;
  bool replacesOnTrue;
  llvm::SmallVector<llvm::PHINode*, 2> phis;
  llvm::PHINode* key = nullptr;
  llvm::CmpInst::Predicate comparison = llvm::CmpInst::BAD_ICMP_PREDICATE;
};

struct CarriedValues {
  llvm::SmallVector<Induction> inductions;
  llvm::SmallVector<Total> totals;
  llvm::SmallVector<Selection, 1> selections;
};

// Nothing if the loop carries a value of another kind.
std::optional<CarriedValues> carriedValuesOf(const llvm::Loop& loop, llvm::ScalarEvolution& evolution);

} // namespace metalloid::cpu
