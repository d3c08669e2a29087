// The tensor cores want other elements of a factor in a lane than the kernel loaded there. Loading those instead costs
// nothing, where passing them between lanes costs much.
#pragma once

#include "cuda/codegen/matrix/factor.hpp"
#include "cuda/codegen/matrix/tensor_cores.hpp"
#include "ir/launch.hpp"
#include "passes/analysis/convergence.hpp"
#include "passes/analysis/offsets.hpp"

namespace metalloid::cuda {

// Says, for each of several values, which cell of a factor a lane wants in it.
struct Selection {
  unsigned count;
  llvm::function_ref<Cell(unsigned lane, unsigned value)> cellOf;
};

class Reloader {
public:
  // With `expectsStaging`, matrices that a loop takes from an unchanging buffer count as in threadgroup memory.
  Reloader(llvm::Function& function, const ir::Variant& variant, bool expectsStaging);

  bool isConverged(const llvm::BasicBlock* block) const { return convergence_.holdsIn(block); }

  // Scalars of this type. None unless all of the factor was loaded, at one time, from addresses that are understood.
  llvm::SmallVector<llvm::Value*, 8> reload(const Factor& factor, llvm::Type* type, Selection selection);

  // Which element is in this row and column of the `which`-th 8x8 matrix.
  using Layout = llvm::function_ref<Factor::Place(unsigned which, Cell cell)>;

  // The pairs of one, two or four 8x8 matrices of 16-bit numbers, by one instruction. None unless their rows or their
  // columns lie aligned in threadgroup memory.
  Pairs loadMatrices(const Factor& all, llvm::Type* type, Layout layout);

private:
  struct Source {
    llvm::SmallVector<passes::Polynomial, 8> addresses; // of each element
    llvm::SmallVector<llvm::LoadInst*, 8> loads;
  };

  bool hasSmallObject(const llvm::LoadInst& load) const;
  std::optional<Source> sourceOf(const Factor& factor, llvm::Type* type);
  llvm::LoadInst* lastIfSimultaneous(llvm::ArrayRef<llvm::LoadInst*> loads) const;
  passes::Polynomial gather(llvm::ArrayRef<passes::Polynomial> addresses,
                            llvm::function_ref<Factor::Place(unsigned lane)> placeOf) const;
  std::optional<passes::Polynomial> rowsOf(llvm::ArrayRef<passes::Polynomial> addresses, Layout layout,
                                           bool areColumns) const;
  bool isInThreadgroupMemory(const Source& source);

  const bool hasSmallBuffers_, expectsStaging_;
  const passes::Structure structure_;
  const passes::Uniformity uniformity_;
  const passes::Convergence convergence_;
  passes::Offsets offsets_;
  llvm::DenseMap<const llvm::LoadInst*, unsigned>
      epochs_; // the same where nothing comes between that may change memory
};

} // namespace metalloid::cuda
