// What the parts of `widen` share.
#pragma once

#include "cpu/codegen/target.hpp"
#include "passes/analysis/lane_count.hpp"
#include "passes/analysis/lane_pattern.hpp"
#include "passes/branches.hpp"

#include <llvm/ADT/SmallVectorExtras.h>
#include <llvm/Analysis/VectorUtils.h>

namespace metalloid::cpu {

// The vectors of one value, with an element for each lane: one for a scalar, else one for each scalar in it.
using Parts = llvm::SmallVector<llvm::Value*, 4>;

inline unsigned lengthOf(const llvm::Value* vector) {
  return llvm::cast<llvm::FixedVectorType>(vector->getType())->getNumElements();
}

// Of one or more.
inline llvm::Value* concatenate(llvm::IRBuilderBase& builder, llvm::ArrayRef<llvm::Value*> vectors) {
  return vectors.size() == 1 ? vectors[0] : llvm::concatenateVectors(builder, vectors);
}

class Widener {
public:
  Widener(llvm::Function& function, const Target& target);

  llvm::FixedVectorType* wideType(llvm::Type* scalar) const { return llvm::FixedVectorType::get(scalar, lanes); }
  static llvm::SmallVector<llvm::Type*, 4> scalarsIn(llvm::Type* type);

  Parts partsOf(llvm::Value* value);
  llvm::Value* wide(llvm::Value* scalar) { return partsOf(scalar)[0]; }
  llvm::Value* splat(llvm::Value* scalar) { return builder.CreateVectorSplat(lanes, scalar); }
  void define(llvm::Value* value, Parts parts) { parts_[value] = std::move(parts); }

  // The same bits as the scalars of another type.
  Parts reinterpret(const Parts& parts, llvm::Type* type);

  // Null when all lanes are active.
  llvm::Value* mask() { return predicate ? wide(predicate) : nullptr; }
  llvm::Value* activeLanes() {
    return predicate ? laneBits(predicate) : builder.getInt32(llvm::maskTrailingOnes<uint32_t>(lanes));
  }
  llvm::Value* laneBits(llvm::Value* condition);
  llvm::Value* holdsInAny(llvm::Value* condition);
  llvm::Value* holdsInAll(llvm::Value* condition);

  // Whether the addresses of all lanes can be read, inactive ones too. The pointer's pattern must hold.
  llvm::Value* canReadAllLanes(llvm::Value* pointer, unsigned size);

  // Builds a loop that runs `body` with the index of each active lane, lowest first. There must be one. A short body
  // is repeated, to spare the loop's own work.
  void forEachActiveLane(llvm::function_ref<void(llvm::Value* lane)> body, bool isShort = false);

  // Builds a loop that runs `body` with each number below `count`, which is not 0.
  void repeat(llvm::Value* count, llvm::function_ref<void(llvm::Value* index)> body);

  // Stack memory for a vector whose elements are picked at run time. `slot` tells apart those in use at once.
  llvm::Value* temporary(llvm::Type* vector, unsigned slot);
  llvm::Value* spill(llvm::Value* vector, unsigned slot);
  llvm::Value* elementAddress(llvm::Value* memory, llvm::Type* element, llvm::Value* index);

  llvm::Function& function;
  const Target& target;
  const unsigned lanes;
  passes::Uniformity uniformity;
  passes::LanePatterns patterns;
  llvm::IRBuilder<> builder;
  llvm::SmallPtrSet<const llvm::Value*, 2> streamed; // arguments whose stores should bypass the caches
  llvm::Value* predicate = nullptr;                  // the current block's, as a scalar
  bool scatters = false;                             // some store to a buffer has its lanes far apart
  unsigned unrolledScatters = 0;
  // For a part of a loaded vector: the same lanes' components side by side, and which of them it is.
  llvm::DenseMap<const llvm::Value*, std::pair<llvm::Value*, unsigned>> interleavedSources;

private:
  void forEachLane(llvm::function_ref<void(llvm::Value* lane)> body);
  llvm::Value* holdsInExtremeLane(llvm::Value* condition, bool best);

  llvm::DenseMap<llvm::Value*, Parts> parts_;
  llvm::DenseMap<std::pair<llvm::Type*, unsigned>, llvm::Value*> temporaries_;
};

// Each builds the wide form of an instruction at the builder's place, and returns its parts.
Parts widenArithmetic(Widener& widener, llvm::Instruction& instruction);
llvm::Value* widenDivision(Widener& widener, llvm::Instruction& division);
Parts widenAccess(Widener& widener, llvm::Instruction& access);
Parts widenAtomic(Widener& widener, llvm::Instruction& atomic);
// The result is a single scalar if the op's is uniform.
Parts widenCollective(Widener& widener, llvm::CallInst& call);
llvm::Value* widenMayHold(Widener& widener, llvm::Value* condition);
Parts widenRegion(Widener& widener, llvm::CallInst& call);
Parts widenObserve(Widener& widener, llvm::CallInst& call);

// The address that each lane accesses, for use inside forEachActiveLane. It takes the temporaries of slot 0.
using LaneAddresses = std::function<llvm::Value*(llvm::Value* lane)>;
LaneAddresses laneAddresses(Widener& widener, llvm::Value* pointer);
// The same, always by way of memory. With `fillsInactive`, an inactive lane gets the address of an active one.
LaneAddresses addressTable(Widener& widener, llvm::Value* pointer, bool fillsInactive);

} // namespace metalloid::cpu
