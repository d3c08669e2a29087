#include "cuda/codegen/matrix/staging.hpp"

#include "cuda/codegen/entry.hpp"
#include "cuda/codegen/matrix/tensor_cores.hpp"
#include "cuda/codegen/matrix/tile.hpp"
#include "cuda/codegen/registers.hpp"
#include "passes/analysis/convergence.hpp"
#include "passes/analysis/trip_count.hpp"
#include "passes/pipeline.hpp"
#include "passes/primitives.hpp"

#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicsNVPTX.h>

using namespace llvm;
using namespace metalloid::passes;

namespace metalloid::cuda {
namespace {

// With the 32 KiB that a kernel may have itself, the first fits every GPU that can copy so, and the second Hopper's.
constexpr uint32_t usualRoom = 64 * 1024, roomOnHopper = 96 * 1024;
constexpr uint32_t fewestStages = 2, mostStages = 4;
// A larger tile gets only the fewest, so that a multiprocessor still holds several blocks.
constexpr uint32_t bytesForEachThread = 256;
// Threads that carry so much leave room for only two blocks anyway.
constexpr unsigned manyCarriedWords = 128;

// A loop, or two that run as one, so that the copies keep ahead where the inner one starts again.
struct Nest {
  Loop *outer, *inner;
  TripCount outerCount;
  uint32_t innerCount = 0; // if they differ
};

bool isUnchangingLoad(const Instruction& instruction) {
  return instruction.hasMetadata(LLVMContext::MD_invariant_load) &&
         getLoadStoreAddressSpace(&instruction) == ir::DeviceSpace;
}

bool awaitsStaging(const Instruction& instruction) {
  if (opOf(&instruction) != Op::Native) return false;
  const Type* operand = instruction.getOperand(0)->getType();
  return operand->isPointerTy() && operand->getPointerAddressSpace() == ir::DeviceSpace;
}

class Stager {
public:
  Stager(Function& function, const ir::Variant& variant, uint32_t room)
      : room_(room), structure_(function), uniformity_(structure_, Uniformity::Scope::Threadgroup),
        convergence_(structure_, uniformity_), offsets_(structure_, uniformity_, variant.mostThreads()) {}

  uint32_t run() {
    // All is found before anything is built, since the analyses know nothing of new code.
    SmallVector<std::pair<Nest, SmallVector<Tile, 2>>, 1> found;
    for (Loop* loop : structure_.loops().getLoopsInPreorder()) {
      const auto count = convergence_.holdsIn(loop->getHeader()) ? TripCount::of(*loop, offsets_) : std::nullopt;
      if (!count || !multiplies(*loop)) continue;
      const auto loads = movingLoadsOf(*loop);
      found.emplace_back(nestAround({loop, loop, *count}, loads), findTiles(loads, offsets_));
    }
    for (const auto& [nest, tiles] : found)
      if (!tiles.empty()) stage(nest, tiles);
    return used_;
  }

private:
  bool runsEachTime(const BasicBlock* block, const Loop& loop) const {
    return structure_.loopOf(block) == &loop && block != loop.getHeader() &&
           structure_.dominators().dominates(block, loop.getLoopLatch());
  }

  bool multiplies(const Loop& loop) const {
    return any_of(loop.blocks(), [&](const BasicBlock* block) {
      return runsEachTime(block, loop) &&
             any_of(*block, [](const Instruction& each) { return opOf(&each) == Op::Native; });
    });
  }

  // Whether only the nest's counters change it there. Arithmetic that does not change is moved out.
  bool isPredictable(const Polynomial& address, Loop& outer, Loop& inner) {
    bool moved = false;
    const auto isKnown = [&](Symbol symbol) {
      return symbol == offsets_.counterOf(outer) || symbol == offsets_.counterOf(inner) ||
             outer.makeLoopInvariant(offsets_.valueOf(symbol), moved);
    };
    return outer.isLoopInvariant(address.object) &&
           all_of(address.terms, [&](const auto& term) { return all_of(term.first, isKnown); });
  }

  SmallVector<Instruction*> movingLoadsOf(Loop& loop) {
    SmallVector<Instruction*> loads;
    for (BasicBlock* block : loop.blocks())
      for (Instruction& instruction : *block)
        if (runsEachTime(block, loop) && (isUnchangingLoad(instruction) || awaitsStaging(instruction)))
          loads.push_back(&instruction);
    erase_if(loads, [&](Instruction* load) {
      const std::optional<Polynomial>& address = offsets_.of(load->getOperand(0));
      return !address || !uniformity_.varies(load) || address->slope(offsets_.counterOf(loop)).terms.empty() ||
             !isPredictable(*address, loop, loop);
    });
    return loads;
  }

  Nest nestAround(const Nest& alone, ArrayRef<Instruction*> loads) {
    Loop &inner = *alone.inner, *outer = inner.getParentLoop();
    if (!outer || !runsEachTime(inner.getLoopPreheader(), *outer)) return alone;
    const uint32_t innerCount = alone.outerCount.constant(offsets_).value_or(0);
    const auto outerCount = TripCount::of(*outer, offsets_);
    const auto staysPredictable = [&](Instruction* load) {
      return isPredictable(*offsets_.of(load->getOperand(0)), *outer, inner);
    };
    if (innerCount == 0 || !outerCount || !all_of(loads, staysPredictable)) return alone;
    return {outer, &inner, *outerCount, innerCount};
  }

  Value* sharedAt(IRBuilderBase& builder, Value* stage, uint32_t start, const Swizzle& swizzle,
                  const ThreadTable& place) {
    const uint32_t constant = swizzle.additivePartOf(place);
    Value* offset = swizzle.build(builder, offsets_.build(builder, Polynomial::of(place - constant)));
    Value* memory = dynamicSharedMemory(*structure_.function().getParent());
    return builder.CreatePtrAdd(builder.CreatePtrAdd(memory, builder.CreateAdd(offset, stage)),
                                builder.getInt32(start + constant));
  }

  // Past the last iteration, a copy reads nothing.
  void copyAhead(IRBuilderBase& builder, const Nest& nest, ArrayRef<Tile> tiles, Value* iteration, Value* count,
                 Value* stage) {
    Offsets::Substitutes counters{{offsets_.counterOf(*nest.inner), iteration}};
    if (nest.innerCount) {
      counters[offsets_.counterOf(*nest.inner)] = builder.CreateURem(iteration, builder.getInt32(nest.innerCount));
      counters[offsets_.counterOf(*nest.outer)] = builder.CreateUDiv(iteration, builder.getInt32(nest.innerCount));
    }
    Value* size = builder.CreateSelect(builder.CreateICmpULT(iteration, count), builder.getInt32(Tile::chunkSize),
                                       builder.getInt32(0));
    uint32_t start = 0;
    for (const Tile& tile : tiles) {
      for (const Tile::Copy& copy : tile.copies)
        builder.CreateIntrinsic(Intrinsic::nvvm_cp_async_cg_shared_global_16_s,
                                {sharedAt(builder, stage, start, tile.swizzle, copy.to),
                                 offsets_.buildAddress(builder, copy.from, counters), size});
      start += tile.size;
    }
    builder.CreateIntrinsic(Intrinsic::nvvm_cp_async_commit_group, {});
  }

  void redirectReads(ArrayRef<Tile> tiles, Value* stage) {
    uint32_t start = 0;
    for (const Tile& tile : tiles) {
      for (const auto& [load, size, from] : tile.reads) {
        IRBuilder<> builder(load);
        Value* address = sharedAt(builder, stage, start, tile.swizzle, from);
        const Align alignment(1U << std::min(from.trailingZeros(), Log2_32(Tile::chunkSize)));
        replaceAndErase(*load, isa<LoadInst>(load)
                                   ? static_cast<Value*>(builder.CreateAlignedLoad(load->getType(), address, alignment))
                                   : createMatrixLoad(builder, cast<CallInst>(load)->getIntrinsicID(), address));
      }
      start += tile.size;
    }
  }

  // A block alone on its multiprocessor multiplies nothing while it reads. Two of these fit if a thread keeps to 64
  // registers.
  bool shouldShareMultiprocessor(const Loop& loop) const {
    constexpr unsigned threads = 512, mostCarriedWords = 40;
    return offsets_.threads() == threads && wordsCarriedBy(loop) <= mostCarriedWords;
  }

  void stage(const Nest& nest, ArrayRef<Tile> tiles) {
    uint32_t size = 0;
    for (const Tile& tile : tiles) size += tile.size;
    const uint32_t share =
        wordsCarriedBy(*nest.inner) < manyCarriedWords ? offsets_.threads() * bytesForEachThread : room_;
    const uint32_t stages = std::min((room_ - used_) / size, std::clamp(share / size, fewestStages, mostStages));
    if (stages < fewestStages) return;
    const uint32_t first = std::exchange(used_, used_ + stages * size);
    IRBuilder<> builder(nest.outer->getLoopPreheader()->getTerminator());
    const auto barrier = [&] { createOp(builder, Op::ThreadgroupBarrier, builder.getVoidTy(), builder.getInt32(0)); };
    const auto stageOf = [&](Value* iteration) {
      return builder.CreateAdd(
          builder.CreateMul(builder.CreateURem(iteration, builder.getInt32(stages)), builder.getInt32(size)),
          builder.getInt32(first));
    };
    Value* count = builder.CreateMul(nest.outerCount.build(builder), builder.getInt32(std::max(nest.innerCount, 1U)));
    // Others may still be reading what the last run of the loop copied.
    if (nest.outer->getParentLoop()) barrier();
    for (const uint32_t early : seq(stages - 1))
      copyAhead(builder, nest, tiles, builder.getInt32(early), count, stageOf(builder.getInt32(early)));

    if (room_ == roomOnHopper && shouldShareMultiprocessor(*nest.inner))
      structure_.function().addFnAttr(fewestBlocksAttribute, "2");

    BasicBlock* header = nest.inner->getHeader();
    BasicBlock* body = *find_if(successors(header), [&](BasicBlock* next) { return nest.inner->contains(next); });
    builder.SetInsertPoint(body->getFirstInsertionPt());
    Value* iteration = builder.CreateAdd(
        builder.CreateMul(offsets_.valueOf(offsets_.counterOf(*nest.outer)), builder.getInt32(nest.innerCount)),
        offsets_.valueOf(offsets_.counterOf(*nest.inner)));
    builder.CreateIntrinsic(Intrinsic::nvvm_cp_async_wait_group, {builder.getInt32(stages - 2)});
    // After it, this iteration's copy is whole, and the last one's is free.
    barrier();
    Value* ahead = builder.CreateAdd(iteration, builder.getInt32(stages - 1));
    Value* current = stageOf(iteration);
    // Reads would queue behind the copies, which can wait if they are far enough ahead.
    if (stages > fewestStages) builder.SetInsertPoint(nest.inner->getLoopLatch()->getTerminator());
    copyAhead(builder, nest, tiles, ahead, count, stageOf(ahead));
    redirectReads(tiles, current);

    builder.SetInsertPoint(nest.outer->getExitBlock()->getFirstInsertionPt());
    builder.CreateIntrinsic(Intrinsic::nvvm_cp_async_wait_all, {});
  }

  const uint32_t room_;
  Structure structure_;
  const Uniformity uniformity_;
  const Convergence convergence_;
  Offsets offsets_;
  uint32_t used_ = 0;
};

} // namespace

bool canStage(const ir::Variant& variant, unsigned architecture) {
  return architecture >= 80 && variant.smallBuffers && variant.hasWholeSimdgroups();
}

std::optional<uint32_t> stageTiles(Function& function, const ir::Variant& variant, unsigned architecture) {
  // A SIMD-group that waits for another would keep it at a new barrier.
  const bool mayWait = any_of(instructions(function), [](const Instruction& each) { return watchesMemory(each); });
  const uint32_t size = mayWait ? 0 : Stager(function, variant, architecture == 90 ? roomOnHopper : usualRoom).run();
  runLlvmPasses(function, "adce");
  return any_of(instructions(function), awaitsStaging) ? std::nullopt : std::optional(size);
}

} // namespace metalloid::cuda
