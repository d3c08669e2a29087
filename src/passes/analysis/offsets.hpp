// Addresses as polynomials: exactly which bytes each thread of a threadgroup touches, whatever the strides are.
#pragma once

#include "passes/analysis/polynomial.hpp"
#include "passes/analysis/uniformity.hpp"

#include <unordered_map>

namespace metalloid::passes {

class Offsets {
public:
  // Values to use for some symbols.
  using Substitutes = llvm::SmallDenseMap<Symbol, llvm::Value*>;

  Offsets(const Structure& structure, const Uniformity& uniformity, unsigned threads)
      : structure_(structure), uniformity_(uniformity), threads_(llvm::alignTo(threads, 32)) {}

  unsigned threads() const { return threads_; }

  // Of a pointer, or an integer of at least 32 bits.
  const std::optional<Polynomial>& of(llvm::Value* value);

  llvm::Value* valueOf(Symbol symbol) const { return symbols_[symbol]; }
  // Counts the loop's iterations from 0. The first call adds it to the function.
  Symbol counterOf(const llvm::Loop& loop);

  llvm::Align alignmentOf(const Polynomial& address) const;

  static bool canBuild(const Polynomial& polynomial);
  llvm::Value* build(llvm::IRBuilderBase& builder, const Polynomial& polynomial,
                     const Substitutes& substitutes = Substitutes());
  // The address is right if its object is smaller than 2 GiB.
  llvm::Value* buildAddress(llvm::IRBuilderBase& builder, const Polynomial& address,
                            const Substitutes& substitutes = Substitutes());

private:
  using Constants = llvm::SmallVector<llvm::Constant*, 1>; // one for each thread, or as many as repeat

  std::optional<Polynomial> expand(llvm::Value* value);
  std::optional<Polynomial> ofAddress(llvm::GEPOperator& address);
  std::optional<Polynomial> ofInduction(llvm::PHINode& phi);
  std::optional<Polynomial> ofUpperHalf(llvm::Value* value);
  std::optional<Polynomial> ofLeaf(llvm::Value* value);
  Symbol symbolOf(llvm::Value* value);
  const Constants& constantsOf(llvm::Value* value); // none if it needs more than the thread's index
  Constants fold(llvm::Instruction& instruction);
  const llvm::DataLayout& layout() const { return structure_.function().getDataLayout(); }

  const Structure& structure_;
  const Uniformity& uniformity_;
  const unsigned threads_;
  bool isOnTrip_ = false; // round a loop, on which other phis are not followed
  std::unordered_map<llvm::Value*, std::optional<Polynomial>> polynomials_;
  std::unordered_map<llvm::Value*, Constants> constants_;
  llvm::SmallVector<llvm::Value*> symbols_;
  llvm::DenseMap<llvm::Value*, Symbol> numbers_;
  llvm::DenseMap<const llvm::Loop*, Symbol> counters_;
  std::map<ThreadTable, llvm::Value*> tables_;
};

} // namespace metalloid::passes
