#include "cpu/codegen/prefetch.hpp"

#include "cpu/codegen/address_form.hpp"
#include "cpu/codegen/rows/loop_accesses.hpp"
#include "cpu/codegen/target.hpp"
#include "passes/analysis/evolution.hpp"
#include "passes/analysis/lane_count.hpp"
#include "passes/analysis/lane_pattern.hpp"
#include "passes/primitives.hpp"

#include <llvm/ADT/SmallVectorExtras.h>
#include <llvm/Analysis/ScalarEvolutionExpressions.h>
#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/PatternMatch.h>
#include <llvm/Transforms/Utils/ScalarEvolutionExpander.h>

using namespace llvm;
using namespace metalloid::passes;

namespace metalloid::cpu {
namespace {

constexpr unsigned iterationsAhead = 8;
// The processor follows shorter steps by itself.
constexpr unsigned shortestStep = 512;
// A loop with more has enough in flight.
constexpr unsigned maxLoadsInLoop = 8;

// The bytes by which the address moves in each iteration, or null. A guess will do, so an offset may be taken not to
// wrap.
const SCEV* stepOf(LoadInst& load, const Loop& loop, ScalarEvolution& evolution) {
  using namespace PatternMatch;
  Value *moving = load.getPointerOperand(), *offset = nullptr;
  if (match(moving, m_PtrAdd(m_Value(), m_ZExtOrSExt(m_Value(offset))))) moving = offset;
  const auto* sequence = dyn_cast<SCEVAddRecExpr>(evolution.getSCEV(moving));
  if (!sequence || sequence->getLoop() != &loop || !sequence->isAffine()) return nullptr;
  const SCEV* step = sequence->getStepRecurrence(evolution);
  const auto* known = dyn_cast<SCEVConstant>(step);
  return known && known->getAPInt().abs().ult(shortestStep) ? nullptr : step;
}

// Lines that are a power of two apart would evict each other in the first.
enum class Cache { Second = 2, First };

void prefetch(IRBuilder<>& builder, Value* start, uint64_t size, Cache cache = Cache::Second) {
  for (uint64_t line = 0; line < size; line += cacheLine)
    builder.CreateIntrinsic(Intrinsic::prefetch, start->getType(),
                            {builder.CreatePtrAdd(start, builder.getInt64(line)), builder.getInt32(0),
                             builder.getInt32(unsigned(cache)), builder.getInt32(1)});
}

void prefetchSteps(LoadInst& load, Value* step) {
  IRBuilder<> builder(&load);
  Value* distance =
      builder.CreateMul(builder.CreateSExt(step, builder.getInt64Ty()), builder.getInt64(iterationsAhead));
  prefetch(builder, builder.CreatePtrAdd(load.getPointerOperand(), distance),
           load.getDataLayout().getTypeStoreSize(load.getType()));
}

// What a value will be later, or null if that follows from its operands.
using Advance = function_ref<Value*(Value*)>;

// The uniform value as it will be then, as far as arithmetic tells.
Value* foresee(IRBuilder<>& builder, Value* value, Advance advance, DenseMap<Value*, Value*>& known,
               unsigned depth = 0) {
  constexpr unsigned maxDepth = 24;
  if (Value* found = known.lookup(value)) return found;
  if (Value* later = advance(value)) return known[value] = later;
  auto* operation = dyn_cast<Instruction>(value);
  if (!isa_and_nonnull<BinaryOperator, CastInst, GetElementPtrInst>(operation) || operation->isIntDivRem() ||
      depth == maxDepth)
    return value;
  const auto operands = map_to_vector(operation->operand_values(), [&](Value* operand) {
    return foresee(builder, operand, advance, known, depth + 1);
  });
  if (equal(operands, operation->operand_values())) return known[value] = value;
  Instruction* copy = builder.Insert(operation->clone());
  copy->dropPoisonGeneratingAnnotations();
  for (auto [use, operand] : zip_equal(copy->operands(), operands)) use = operand;
  return known[value] = copy;
}

Value* inNextThreadgroup(IRBuilder<>& builder, Value* value) {
  const bool isPosition = opOf(value) == Op::Threadgroup && constantOperand(*cast<CallInst>(value), 0) == 0;
  return isPosition ? builder.CreateAdd(value, builder.getInt32(1)) : nullptr;
}

Value* inNextIteration(IRBuilder<>& builder, Value* value, const Loop& loop) {
  auto* counter = dyn_cast<PHINode>(value);
  BinaryOperator* next = nullptr;
  Value *first = nullptr, *step = nullptr;
  if (!counter || counter->getParent() != loop.getHeader() || !matchSimpleRecurrence(counter, next, first, step) ||
      next->getOpcode() != Instruction::Add || !loop.isLoopInvariant(step))
    return nullptr;
  return builder.CreateAdd(counter, step);
}

void prefetchAhead(LoadInst& load, const Loop& loop, LanePatterns& patterns, bool pauses) {
  constexpr uint64_t mostBytes = 8 * cacheLine;
  const LanePattern& pattern = patterns.of(load.getPointerOperand());
  if (pattern.runLength < (pauses ? 4 : ir::simdWidth)) return;
  IRBuilder<> builder(&load);
  const auto advance = [&](Value* value) {
    return pauses ? inNextIteration(builder, value, loop) : inNextThreadgroup(builder, value);
  };
  DenseMap<Value*, Value*> known;
  for (unsigned first = 0; first < laneCountOf(*load.getFunction()); first += pattern.runLength) {
    const auto run = ArrayRef(pattern.offsets).slice(first, pattern.runLength);
    const auto [lowest, highest] = std::ranges::minmax_element(run);
    const uint64_t reach =
        uint64_t(*highest) - uint64_t(*lowest) + load.getDataLayout().getTypeStoreSize(load.getType());
    if ((!pauses && reach < uint64_t(4) * laneCountOf(*load.getFunction())) || reach > mostBytes) return;
    Value* start =
        patterns.evaluate(builder, load.getPointerOperand(), builder.getInt32(lowest - pattern.offsets.data()));
    if (Value* later = foresee(builder, start, advance, known); later != start) prefetch(builder, later, reach);
  }
}

// The bytes that the lanes span, if they go through them in even steps and skip little. Otherwise 0.
int64_t stretchOf(Instruction& access, const LanePattern& pattern) {
  constexpr int64_t longestStep = 2 * cacheLine, mostSpread = 4;
  const int64_t size = int64_t(access.getDataLayout().getTypeStoreSize(getLoadStoreType(&access)));
  const unsigned lanes = laneCountOf(*access.getFunction());
  const auto distanceTo = [&](unsigned lane) {
    return int64_t(uint64_t(pattern.offsets[lane]) - uint64_t(pattern.offsets[0]));
  };
  const int64_t step = distanceTo(1);
  if (pattern.runLength != ir::simdWidth || step <= 0 || step > std::min(longestStep, mostSpread * size)) return 0;
  return all_of(seq(lanes), [&](unsigned lane) { return distanceTo(lane) == lane * step; }) ? lanes * step : 0;
}

} // namespace

void prefetchRows(Function& function) {
  const DominatorTree tree(function);
  const LoopInfo loops(tree);
  if (loops.empty()) return;
  const Uniformity uniformity(function);
  LanePatterns patterns(uniformity, function.getDataLayout());
  for (const Loop* loop : loops.getLoopsInPreorder()) {
    SmallVector<LoadInst*> loads;
    for (BasicBlock* block : loop->blocks())
      for (Instruction& instruction : *block)
        if (instruction.hasMetadata(LLVMContext::MD_invariant_load) && instruction.getType()->isVectorTy() &&
            uniformity.varies(&instruction) && loops.getLoopFor(block) == loop)
          loads.push_back(cast<LoadInst>(&instruction));
    const bool isPausing = !loads.empty() && pauses(*loop);
    for (LoadInst* load : loads) prefetchAhead(*load, *loop, patterns, isPausing);
  }
}

void prefetchStreams(Function& function, ArrayRef<const Value*> streamed) {
  constexpr int64_t shortestDistance = 16 * cacheLine;
  constexpr size_t mostStreams = 8;
  const DominatorTree tree(function);
  const LoopInfo loops(tree);
  const Uniformity uniformity(function);
  LanePatterns patterns(uniformity, function.getDataLayout());
  // The steps of a serial loop follow each other in memory, as SIMD-groups do.
  const unsigned depth = opOf(function) == Op::Region;
  SmallVector<AddressForm, mostStreams> served;
  for (Instruction& access : instructions(function)) {
    Value* pointer = getLoadStorePointerOperand(&access);
    if (!pointer || getLoadStoreAddressSpace(&access) != ir::DeviceSpace || served.size() == mostStreams ||
        loops.getLoopDepth(access.getParent()) != depth)
      continue;
    const int64_t size = stretchOf(access, patterns.of(pointer));
    if (size == 0 || is_contained(streamed, soleObject(pointer))) continue;
    AddressForm form(access);
    form.base = getUnderlyingObject(form.base);
    if (any_of(served, [&](const AddressForm& other) { return other.differsByAConstant(form); })) continue;
    served.push_back(form);
    IRBuilder<> builder(&access);
    Value* start = patterns.evaluate(builder, pointer, builder.getInt32(0));
    prefetch(builder, builder.CreatePtrAdd(start, builder.getInt64(std::max(shortestDistance, 2 * size))), size,
             Cache::First);
  }
}

void prefetchStridedLoads(Function& entry) {
  DominatorTree tree(entry);
  LoopInfo loops(tree);
  passes::Evolution evolution(entry, tree, loops);
  SCEVExpander expander(evolution.scalars, "step");
  for (const Loop* loop : loops.getLoopsInPreorder()) {
    SmallVector<std::pair<LoadInst*, const SCEV*>> strided;
    for (BasicBlock* block : loop->blocks())
      for (Instruction& instruction : *block) {
        auto* load = dyn_cast<LoadInst>(&instruction);
        if (!load || load->getPointerAddressSpace() != ir::DeviceSpace || loops.getLoopFor(block) != loop ||
            load->getDataLayout().getTypeStoreSize(load->getType()) < ir::simdWidth)
          continue;
        if (const SCEV* step = stepOf(*load, *loop, evolution.scalars); step && expander.isSafeToExpandAt(step, load))
          strided.emplace_back(load, step);
      }
    if (strided.size() > maxLoadsInLoop) continue;
    for (auto [load, step] : strided) prefetchSteps(*load, expander.expandCodeFor(step, step->getType(), load));
  }
}

} // namespace metalloid::cpu
