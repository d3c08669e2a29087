// Which matrices can take turns in one tile, so that a sum stays in place while a loop adds products to it.
#pragma once

#include <llvm/ADT/MapVector.h>
#include <llvm/IR/Instructions.h>

namespace metalloid::cpu {

// A lane's two elements.
using Matrix = std::pair<llvm::Value*, llvm::Value*>;

Matrix operandOf(const llvm::CallInst& product, unsigned first);

// A sum is the result of a product, or a pair of phis that lead to an addend. The product or the first phi stands for
// it.
class Accumulators {
public:
  explicit Accumulators(llvm::ArrayRef<llvm::CallInst*> products);

  // Each sum, with the one that stands for all that share its tile. That tile holds it wherever it is used.
  const llvm::MapVector<llvm::Instruction*, llvm::Instruction*>& sums() const { return leaders_; }
  llvm::PHINode* secondPhiOf(llvm::Instruction* sum) const { return secondPhis_.lookup(sum); }

  // Whether the matrix is another sum in the same tile, or has no value, so that nothing need be written there.
  bool isInTileOf(const Matrix& matrix, llvm::Instruction* sum) const;

  // The uses of a sum, each with the index of the element that it takes, or none if it takes both as a vector.
  llvm::SmallVector<std::pair<llvm::Use*, std::optional<unsigned>>> usesOf(llvm::Instruction* sum) const;

private:
  llvm::Instruction* sumOf(const Matrix& matrix) const;
  llvm::SmallVector<Matrix, 2> sourcesOf(llvm::Instruction* sum) const;
  bool canShareTile(llvm::ArrayRef<llvm::Instruction*> sums) const;

  llvm::MapVector<llvm::Instruction*, llvm::Instruction*> leaders_;
  llvm::DenseMap<llvm::Instruction*, llvm::PHINode*> secondPhis_;
};

// The instruction before which the value must be at hand.
llvm::Instruction* placeOf(const llvm::Use& use);

} // namespace metalloid::cpu
