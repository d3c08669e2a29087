// Vectors that are loaded, carried through phis and stored, as when a loop fetches its next slab ahead of time. They
// stay interleaved all the way.
#pragma once

#include "cpu/codegen/widener.hpp"

namespace metalloid::cpu {

class CarriedVectors {
public:
  // Comes before any block is widened.
  explicit CarriedVectors(Widener& widener);

  // Comes after the phi is widened.
  void define(llvm::PHINode& phi);
  // Comes after all blocks are widened.
  void complete();

private:
  struct Carried {
    Parts components; // phis of one block
    llvm::PHINode* interleaved = nullptr;
  };

  bool comesFromLoads(const Parts& components, llvm::SmallVectorImpl<Parts>& passed) const;

  Widener& widener_;
  llvm::SmallVector<Carried, 0> carried_;
  llvm::DenseMap<const llvm::Value*, std::pair<size_t, unsigned>> places_; // of each component
};

} // namespace metalloid::cpu
