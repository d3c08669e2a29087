#include "cpu/codegen/rows/row_loops.hpp"

#include "cpu/codegen/address_form.hpp"
#include "cpu/codegen/rows/row_windows.hpp"
#include "cpu/codegen/rows/serial_loop.hpp"
#include "passes/analysis/lane_count.hpp"
#include "passes/analysis/loop_weight.hpp"
#include "passes/primitives.hpp"

#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/Transforms/Utils/ScalarEvolutionExpander.h>

#include <list>

using namespace llvm;
using namespace metalloid::passes;

namespace metalloid::cpu {
namespace {

using enum LoopAccess::Lanes;

// These bound the time to compile.
constexpr unsigned maxWeight = 160, maxSerialLoops = 6;
// With these, a lane's walk cannot wrap around a 32-bit offset.
constexpr int64_t maxStep = 64;
constexpr unsigned maxTripBits = 24;

// Estimates, in cycles.
struct Costs {
  double lockstep = 0; // of an iteration of all lanes
  double serial = 0;   // of an iteration of one
  double entry = 0;    // of starting and ending the serial loop for one lane

  // Uneven loops keep only some of their lanes busy.
  bool mayFavourSerial(unsigned lanes, bool isUneven) const {
    return serial * (isUneven ? lanes / 4 : lanes) < lockstep;
  }
};

bool mayRunAlone(const Instruction& instruction) {
  if (isa<CallInst>(instruction)) return isa<IntrinsicInst>(instruction) && !instruction.mayReadOrWriteMemory();
  if (!isa<LoadInst, StoreInst>(instruction)) return !instruction.mayReadOrWriteMemory();
  // A thread's arrays are laid out for lockstep.
  return !instruction.isAtomic() && !instruction.isVolatile() &&
         getLoadStoreAddressSpace(&instruction) != ir::ThreadSpace;
}

// The accesses to each object that the loop writes. Nothing, unless the bytes that each lane touches there are known.
std::optional<MapVector<const Value*, SmallVector<size_t>>> writtenObjects(ArrayRef<LoopAccess> accesses) {
  MapVector<const Value*, SmallVector<size_t>> written;
  for (const LoopAccess& access : accesses)
    if (isa<StoreInst>(access.instruction)) written[soleObject(access.pointer())];
  for (auto& [object, indices] : written)
    for (auto [index, access] : enumerate(accesses)) {
      if (access.isInvariant() || (object && areDistinct(objectsOf(access.pointer()), object))) continue;
      if (!object || soleObject(access.pointer()) != object || !access.start || access.step < 0 ||
          !access.start->getType()->isIntegerTy())
        return std::nullopt;
      indices.push_back(index);
    }
  return written;
}

class Planner {
public:
  Planner(Structure& structure, const Target& target)
      : structure_(structure), target_(target), lanes_(laneCountOf(structure.function())), uniformity_(structure),
        patterns_(uniformity_, structure.function().getDataLayout(), /*guesses=*/true),
        evolution_(structure.function(), structure.dominators(), structure.loops()),
        builder_(structure.function().getContext()) {}

  void run() {
    for (Loop* loop : structure_.loops().getLoopsInPreorder()) {
      CountedLoop& counted =
          loops_.emplace_back(loop, accessesIn(*loop, structure_, uniformity_, patterns_, evolution_.scalars));
      counted.isUneven = uniformity_.isDivergent(loop);
      if (chosen_.size() + searches_.size() < maxSerialLoops && isCandidate(counted)) {
        if (considerSearch(counted)) continue;
        considerSerial(counted);
      }
      for (const LoopAccess& access : counted.accesses)
        if (wantsWindow(access)) access.instruction->setMetadata(walksRowTag, MDNode::get(builder_.getContext(), {}));
    }
    for (auto& [serial, condition] : chosen_) serial.install(condition);
    for (SerialLoop& search : searches_) search.installAhead();
  }

private:
  static bool wantsWindow(const LoopAccess& access) {
    return access.readsRow() && access.step <= 8 && isPowerOf2_64(access.step) && isPowerOf2_64(access.size) &&
           !access.instruction->getType()->isPtrOrPtrVectorTy() && mayReadPast(access.pointer());
  }

  static bool isCandidate(const CountedLoop& counted) {
    const Loop& loop = *counted.loop;
    return loop.isInnermost() && weightOf(loop) <= maxWeight &&
           any_of(counted.accesses, [](const LoopAccess& access) { return access.lanes == Far; }) &&
           all_of(loop.blocks(), [](const BasicBlock* block) { return all_of(*block, mayRunAlone); });
  }

  bool canBeReplaced(const Loop& loop) const {
    // What the serial loop gives could no longer steer all lanes.
    const auto isUniformResult = [&](const PHINode& phi) {
      return !uniformity_.varies(&phi) && !loop.isLoopInvariant(phi.getIncomingValueForBlock(loop.getExitingBlock()));
    };
    return loop.getExitingBlock() && loop.getExitBlock() && none_of(loop.getExitBlock()->phis(), isUniformResult);
  }

  // Whether the loop around walks the same rows again, which the window then still holds.
  bool isRepeated(const LoopAccess& access, const Loop& loop) {
    const Loop* outer = loop.getParentLoop();
    return outer && wantsWindow(access) && evolution_.scalars.isLoopInvariant(access.start, outer) && !pauses(*outer);
  }

  // Such accesses are merged, as a rule.
  static bool isPartOfRecord(const LoopAccess& access) {
    return access.start && access.step >= 16 && access.step <= maxStep;
  }

  Costs costsOf(const CountedLoop& counted, bool isVectorized) {
    constexpr double perCycle = 3, scattered = 2.5, transposedByte = 0.1, streamedByte = 0.04, shortestIteration = 1.5;
    const double width = target_.vectorBytes / 4.0, registers = lanes_ / width;
    const bool isUneven = counted.isUneven;
    // Most of a small loop is its counter and its addresses.
    const double work = std::max(1.0, weightOf(*counted.loop) - 2 - 3.0 * double(counted.accesses.size())) / perCycle;
    const double masking = isUneven ? 0.75 * counted.loop->getNumBlocks() : 0;
    Costs costs{.lockstep = (work + masking) * registers + 2,
                .serial = isVectorized ? work / width : std::max(work, shortestIteration),
                .entry = (isUneven ? 25.0 : 10.0) + (isVectorized ? width : 0)};
    for (const LoopAccess& access : counted.accesses) {
      const auto size = double(access.size);
      // In a loop that cannot be vectorised, a lane alone may have to wait for each load.
      costs.serial += access.start ? streamedByte * size : isVectorized || isUneven ? 1 : scattered;
      if (access.lanes == Close || isRepeated(access, *counted.loop))
        costs.lockstep += registers / 2;
      else if (access.lanes == Far)
        costs.lockstep += lanes_ * (access.readsRow() || isPartOfRecord(access) ? transposedByte * size : scattered);
    }
    return costs;
  }

  // Computes the number of trips and the first addresses in front of the loop, if that can be done.
  bool expandStarts(CountedLoop& counted, const SCEV* trips) {
    Instruction* end = counted.loop->getLoopPreheader()->getTerminator();
    SCEVExpander expander(evolution_.scalars, "first");
    expander.disableCanonicalMode();
    const auto expand = [&](const SCEV* value) {
      return value ? expander.expandCodeFor(value, nullptr, end) : nullptr;
    };
    // An earlier loop may have a serial form already, which gives only the results that it had then.
    const auto isOfAnotherLoop = [&](const SCEV* part) {
      const Loop* loop = nullptr;
      if (const auto* recurrence = dyn_cast<SCEVAddRecExpr>(part)) loop = recurrence->getLoop();
      if (const auto* unknown = dyn_cast<SCEVUnknown>(part); unknown && isa<Instruction>(unknown->getValue()))
        loop = structure_.loopOf(cast<Instruction>(unknown->getValue())->getParent());
      return loop && !loop->contains(counted.loop);
    };
    const auto isAtHand = [&](const SCEV* value) {
      return !value || (expander.isSafeToExpandAt(value, end) && !SCEVExprContains(value, isOfAnotherLoop));
    };
    if (!isAtHand(trips) || !all_of(counted.accesses, [&](const LoopAccess& access) { return isAtHand(access.start); }))
      return false;
    counted.trips = expand(trips);
    counted.starts.clear();
    for (const LoopAccess& access : counted.accesses) counted.starts.push_back(expand(access.start));
    return true;
  }

  // Whether the accesses all move by one step, and stay within it.
  bool shareARecord(const CountedLoop& counted, ArrayRef<size_t> indices) {
    const LoopAccess& first = counted.accesses[indices.front()];
    int64_t begin = INT64_MAX, end = INT64_MIN;
    for (const size_t index : indices) {
      const LoopAccess& access = counted.accesses[index];
      const auto distance = evolution_.scalars.computeConstantDifference(access.start, first.start);
      if (!distance || access.step != first.step) return false;
      const int64_t place = distance->getSExtValue() + int32_t(displacementOf(access));
      begin = std::min(begin, place);
      end = std::max(end, place + access.size);
    }
    return first.step == 0 || end - begin <= first.step;
  }

  bool considerSearch(CountedLoop& counted) {
    const auto scans = [](const LoopAccess& access) { return access.mayReadOn() && access.step <= maxStep; };
    if (!counted.isUneven || !all_of(counted.accesses, scans)) return false;
    SmallVector<Induction> state;
    for (PHINode& phi : counted.loop->getHeader()->phis()) {
      const auto induction = asInduction(phi, *counted.loop, evolution_.scalars);
      if (!induction || !isa<Constant>(induction->step)) return false;
      state.push_back(*induction);
    }
    if (state.empty() || !expandStarts(counted, nullptr)) return false;
    counted.searchState = state;
    SerialLoop search(counted, target_);
    if (search.isCallable() && search.isVectorized()) {
      searches_.push_back(search);
      return true;
    }
    search.discard();
    counted.searchState.clear();
    return false;
  }

  void considerSerial(CountedLoop& counted) {
    if (!canBeReplaced(*counted.loop)) return;
    ScalarEvolution& evolution = evolution_.scalars;
    const bool isUneven = counted.isUneven;
    for (LoopAccess& access : counted.accesses)
      if (std::abs(access.step) > maxStep) access.start = nullptr;
    const auto written = writtenObjects(counted.accesses);
    const SCEV* trips = evolution.getBackedgeTakenCount(counted.loop);
    if (isa<SCEVCouldNotCompute>(trips)) trips = nullptr;
    // In a search, lockstep hides the wait for a load whose address comes from the last one.
    const auto scans = [](const LoopAccess& access) { return access.start && isa<LoadInst>(access.instruction); };
    if (!trips && (!isUneven || !all_of(counted.accesses, scans))) return;
    if (!written || !costsOf(counted, trips != nullptr).mayFavourSerial(lanes_, isUneven)) return;

    if (!expandStarts(counted, trips)) return;
    counted.hasIndependentAccesses =
        all_of(*written, [&](const auto& object) { return shareARecord(counted, object.second); });

    SerialLoop serial(counted, target_);
    const Costs costs = costsOf(counted, serial.isVectorized());
    if (!serial.isCallable() || !costs.mayFavourSerial(lanes_, isUneven)) return serial.discard();
    if (!trips) return void(chosen_.emplace_back(serial, builder_.getTrue()));
    builder_.SetInsertPoint(counted.loop->getLoopPreheader()->getTerminator());
    Value* count = builder_.CreateZExt(counted.trips, builder_.getInt64Ty());
    count = builder_.CreateTrunc(minimum(count, builder_.getInt64(1 << maxTripBits)), builder_.getInt32Ty());
    Value* isSafe = builder_.CreateICmpULT(count, builder_.getInt32(1 << maxTripBits));
    for (const auto& [object, indices] : *written)
      isSafe = builder_.CreateAnd(isSafe, isApart(counted, indices, count));
    Value* allAreSafe = builder_.CreateIsNull(ballot(builder_.CreateNot(isSafe)));
    chosen_.emplace_back(serial, builder_.CreateAnd(allAreSafe, isSerialFaster(count, costs, isUneven)));
  }

  Value* minimum(Value* a, Value* b) { return builder_.CreateBinaryIntrinsic(Intrinsic::umin, a, b); }
  Value* ballot(Value* vote) { return createOp(builder_, Op::Ballot, builder_.getInt32Ty(), vote); }
  Value* acrossLanes(Op op, ir::Reduction reduction, Value* value) {
    return createOp(builder_, op, value->getType(),
                    {value, builder_.getInt32(uint32_t(reduction)), builder_.getInt32(ir::simdWidth)});
  }

  // Whether all that this lane touches of one object lies above all that the lanes before it do.
  Value* isApart(const CountedLoop& counted, ArrayRef<size_t> indices, Value* trips) {
    Value *lowest = builder_.getInt32(~0U), *end = builder_.getInt32(0), *isInside = builder_.getTrue();
    for (const size_t index : indices) {
      const LoopAccess& access = counted.accesses[index];
      Value* first = builder_.CreateAdd(counted.starts[index], builder_.getInt32(displacementOf(access)));
      // What follows the test runs once less.
      const BasicBlock* test = counted.loop->getExitingBlock();
      const int64_t skipped = structure_.dominators().properlyDominates(test, access.instruction->getParent());
      Value* extent = builder_.CreateAdd(builder_.CreateMul(trips, builder_.getInt32(access.step)),
                                         builder_.getInt32(uint32_t(access.size - skipped * access.step)));
      isInside = builder_.CreateAnd(isInside, builder_.CreateIsNotNeg(first));
      lowest = minimum(lowest, first);
      end = builder_.CreateBinaryIntrinsic(Intrinsic::umax, end, builder_.CreateAdd(first, extent));
    }
    return builder_.CreateAnd(isInside,
                              builder_.CreateICmpULE(acrossLanes(Op::ExclusiveScan, ir::Reduction::UMax, end), lowest));
  }

  static uint32_t displacementOf(const LoopAccess& access) {
    int64_t bytes = 0;
    GetPointerBaseWithConstantOffset(baseAndOffset(access.pointer()).first, bytes, access.instruction->getDataLayout());
    return bytes;
  }

  Value* isSerialFaster(Value* trips, const Costs& costs, bool isUneven) {
    const auto times = [&](Value* count, double cycles) {
      return builder_.CreateFMul(builder_.CreateSIToFP(count, builder_.getFloatTy()),
                                 ConstantFP::get(builder_.getFloatTy(), cycles));
    };
    Value* lanes = builder_.CreateUnaryIntrinsic(Intrinsic::ctpop, ballot(builder_.getTrue()));
    Value* total = isUneven ? acrossLanes(Op::Reduce, ir::Reduction::Sum, trips) : builder_.CreateMul(trips, lanes);
    Value* most = isUneven ? acrossLanes(Op::Reduce, ir::Reduction::UMax, trips) : trips;
    return builder_.CreateFCmpOLT(builder_.CreateFAdd(times(lanes, costs.entry), times(total, costs.serial)),
                                  times(most, costs.lockstep));
  }

  Structure& structure_;
  const Target& target_;
  unsigned lanes_;
  Uniformity uniformity_;
  LanePatterns patterns_;
  Evolution evolution_;
  IRBuilder<> builder_;
  std::list<CountedLoop> loops_;
  SmallVector<std::pair<SerialLoop, Value*>, 0> chosen_;
  SmallVector<SerialLoop, 0> searches_;
};

} // namespace

void planRowLoops(Function& function, const Target& target) {
  Structure structure(function);
  if (structure.loops().empty()) return;
  Planner(structure, target).run();
}

} // namespace metalloid::cpu
