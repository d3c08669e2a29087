#include "cpu/codegen/rows/row_loops.hpp"

#include "cpu/codegen/address_form.hpp"
#include "cpu/codegen/rows/row_windows.hpp"
#include "cpu/codegen/rows/serial_loop.hpp"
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
  bool mayFavourSerial(bool isUneven) const { return serial * (isUneven ? 8 : ir::simdWidth) < lockstep; }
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
  Planner(Structure& structure, const Target& target, TargetMachine& machine)
      : structure_(structure), target_(target), machine_(machine), uniformity_(structure),
        patterns_(uniformity_, structure.function().getDataLayout(), /*guesses=*/true),
        evolution_(structure.function(), structure.dominators(), structure.loops()),
        builder_(structure.function().getContext()) {}

  void run() {
    for (Loop* loop : structure_.loops().getLoopsInPreorder()) {
      CountedLoop& counted =
          loops_.emplace_back(loop, accessesIn(*loop, structure_, uniformity_, patterns_, evolution_.scalars));
      if (chosen_.size() < maxSerialLoops && isCandidate(counted)) considerSerial(counted);
      for (const LoopAccess& access : counted.accesses)
        if (wantsWindow(access)) access.instruction->setMetadata(walksRowTag, MDNode::get(builder_.getContext(), {}));
    }
    for (auto& [serial, condition] : chosen_) serial.install(condition);
  }

private:
  static bool wantsWindow(const LoopAccess& access) {
    return access.readsRow() && access.step <= 8 && isPowerOf2_64(access.step) && isPowerOf2_64(access.size) &&
           !access.instruction->getType()->isPtrOrPtrVectorTy() && mayReadPast(access.pointer());
  }

  bool isCandidate(const CountedLoop& counted) const {
    const Loop& loop = *counted.loop;
    if (!loop.isInnermost() || !loop.getExitingBlock() || !loop.getExitBlock() || weightOf(loop) > maxWeight ||
        none_of(counted.accesses, [](const LoopAccess& access) { return access.lanes == Far; }))
      return false;
    // What the serial loop gives could no longer steer all lanes.
    const auto isUniformResult = [&](const PHINode& phi) {
      return !uniformity_.varies(&phi) && !loop.isLoopInvariant(phi.getIncomingValueForBlock(loop.getExitingBlock()));
    };
    return none_of(loop.getExitBlock()->phis(), isUniformResult) &&
           all_of(loop.blocks(), [](const BasicBlock* block) { return all_of(*block, mayRunAlone); });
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
    const double width = target_.vectorBytes / 4.0, registers = ir::simdWidth / width;
    const bool isUneven = uniformity_.isDivergent(counted.loop);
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
        costs.lockstep +=
            ir::simdWidth * (access.readsRow() || isPartOfRecord(access) ? transposedByte * size : scattered);
    }
    return costs;
  }

  void considerSerial(CountedLoop& counted) {
    ScalarEvolution& evolution = evolution_.scalars;
    const bool isUneven = uniformity_.isDivergent(counted.loop);
    for (LoopAccess& access : counted.accesses)
      if (std::abs(access.step) > maxStep) access.start = nullptr;
    const auto written = writtenObjects(counted.accesses);
    const SCEV* trips = evolution.getBackedgeTakenCount(counted.loop);
    if (isa<SCEVCouldNotCompute>(trips)) trips = nullptr;
    // In a search, lockstep hides the wait for a load whose address comes from the last one.
    const auto scans = [](const LoopAccess& access) { return access.start && isa<LoadInst>(access.instruction); };
    if (!trips && (!isUneven || !all_of(counted.accesses, scans))) return;
    if (!written || !costsOf(counted, trips != nullptr).mayFavourSerial(isUneven)) return;

    Instruction* end = counted.loop->getLoopPreheader()->getTerminator();
    SCEVExpander expander(evolution, "first");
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
      return;
    counted.trips = expand(trips);
    for (const LoopAccess& access : counted.accesses) counted.starts.push_back(expand(access.start));

    SerialLoop serial(counted, machine_);
    const Costs costs = costsOf(counted, serial.isVectorized());
    if (!serial.isCallable() || !costs.mayFavourSerial(isUneven)) return serial.discard();
    if (!trips) return void(chosen_.emplace_back(serial, builder_.getTrue()));
    builder_.SetInsertPoint(end);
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
  TargetMachine& machine_;
  Uniformity uniformity_;
  LanePatterns patterns_;
  Evolution evolution_;
  IRBuilder<> builder_;
  std::list<CountedLoop> loops_;
  SmallVector<std::pair<SerialLoop, Value*>, 0> chosen_;
};

} // namespace

void planRowLoops(Function& function, const Target& target, TargetMachine& machine) {
  Structure structure(function);
  if (structure.loops().empty()) return;
  Planner(structure, target, machine).run();
}

} // namespace metalloid::cpu
