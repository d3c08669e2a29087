// How an integer or an address changes from lane to lane.
#pragma once

#include "passes/analysis/uniformity.hpp"

#include "ir/intrinsics.hpp"

#include <llvm/IR/IRBuilder.h>

#include <unordered_map>

namespace metalloid::passes {

// The lanes fall into runs of equal length. A lane's value is its run's base, which is known only at run time, plus
// its own constant offset. Such a value is pure arithmetic on the lane index and uniform values. An address is
// counted from the start of its object.
struct LanePattern {
  static constexpr unsigned zeroBase = 64;

  unsigned runLength = 1; // 1 if nothing is known
  unsigned baseZeros = 0; // trailing zero bits of every base; `zeroBase` if the offsets are the whole value
  std::array<int64_t, ir::simdWidth> offsets{};
  // The pattern holds only if the operand of each of these extensions does not wrap around within a run.
  llvm::SmallVector<const llvm::CastInst*, 1> extensions;
  // And only if the bases of each of these values have that many trailing zeros.
  llvm::SmallVector<std::pair<const llvm::Value*, unsigned>, 1> guesses;
  // And only if none of these clamps or divisions has the lanes of a run on both sides of a limit or a multiple.
  llvm::SmallVector<const llvm::Instruction*, 1> limits;

  bool isGuessed() const { return !guesses.empty() || !limits.empty(); }
  bool isCertain() const { return extensions.empty() && !isGuessed(); }
  bool isKnown() const { return runLength > 1; }
};

// Metadata on an extension whose operand is known not to wrap around between lanes.
constexpr const char* exactExtensionTag = "metalloid.exact";

// The lane at each place of a pattern.
using LaneOrder = std::array<unsigned, ir::simdWidth>;

class LanePatterns {
public:
  // With `guesses`, an index that is divided or masked is taken to start at a round number in each SIMD-group, and one
  // that is clamped or wrapped to be far from its limit.
  // In an `order` of their own, other lanes form the runs, and `createCheck` does not apply.
  LanePatterns(const Uniformity& uniformity, const llvm::DataLayout& layout, bool guesses = false,
               std::optional<LaneOrder> order = {})
      : uniformity_(uniformity), layout_(layout), guesses_(guesses), order_(order) {}

  const LanePattern& of(const llvm::Value* value) { return of(value, 0); }

  // Computes the value, whose pattern must be known, as one lane would, whether or not that lane is active.
  llvm::Value* evaluate(llvm::IRBuilderBase& builder, llvm::Value* value, llvm::Value* lane) const;

  // The addresses at these places of a pointer's pattern, which must hold. Only one in each run is computed in full.
  llvm::SmallVector<llvm::Value*> evaluateAddresses(llvm::IRBuilderBase& builder, llvm::Value* pointer,
                                                    llvm::ArrayRef<unsigned> places);

  // Whether the conditions of the pattern hold.
  llvm::Value* createCheck(llvm::IRBuilderBase& builder, const LanePattern& pattern);

private:
  const LanePattern& of(const llvm::Value* value, unsigned depth);
  LanePattern derive(const llvm::Instruction& instruction, unsigned depth);
  std::optional<LanePattern> guessWithinLimit(const llvm::Instruction& instruction);
  llvm::Value* createLimitCheck(llvm::IRBuilderBase& builder, const llvm::Instruction& limit);
  LanePattern ofAddress(const llvm::GEPOperator& address, unsigned depth);
  llvm::Value* evaluate(llvm::IRBuilderBase& builder, llvm::Value* value, llvm::Value* lane,
                        llvm::DenseMap<llvm::Value*, llvm::Value*>& known) const;

  const Uniformity& uniformity_;
  const llvm::DataLayout& layout_;
  bool guesses_;
  std::optional<LaneOrder> order_;
  std::unordered_map<const llvm::Value*, LanePattern> patterns_;
};

} // namespace metalloid::passes
