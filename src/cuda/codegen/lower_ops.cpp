#include "cuda/codegen/lower_ops.hpp"

#include "cuda/codegen/matrix/shuffles.hpp"
#include "passes/lockstep/expand_simd.hpp"
#include "passes/primitives.hpp"

#include <llvm/ADT/StringSwitch.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/IR/IntrinsicsNVPTX.h>
#include <llvm/IR/PatternMatch.h>

using namespace llvm;
using namespace metalloid::passes;

namespace metalloid::cuda {
namespace {

using Builder = IRBuilder<>;

Value* wholeWarp(Builder& builder) { return builder.getInt32(~0U); }

Intrinsic::ID reductionInstruction(ir::Reduction reduction) {
  switch (reduction) {
  case ir::Reduction::Sum: return Intrinsic::nvvm_redux_sync_add;
  case ir::Reduction::Min: return Intrinsic::nvvm_redux_sync_min;
  case ir::Reduction::Max: return Intrinsic::nvvm_redux_sync_max;
  case ir::Reduction::UMin: return Intrinsic::nvvm_redux_sync_umin;
  case ir::Reduction::UMax: return Intrinsic::nvvm_redux_sync_umax;
  case ir::Reduction::And: return Intrinsic::nvvm_redux_sync_and;
  case ir::Reduction::Or: return Intrinsic::nvvm_redux_sync_or;
  case ir::Reduction::Xor: return Intrinsic::nvvm_redux_sync_xor;
  default: return Intrinsic::not_intrinsic;
  }
}

Value* lowerReduce(Builder& builder, CallInst& call, unsigned architecture) {
  const auto reduction = ir::Reduction(constantOperand(call, 1));
  const Intrinsic::ID instruction = reductionInstruction(reduction);
  if (architecture < 80 || !instruction || call.getType()->isFloatTy())
    return createButterfly(builder, reduction, call.getArgOperand(0), ir::simdWidth);
  return builder.CreateIntrinsic(instruction, {call.getArgOperand(0), wholeWarp(builder)});
}

Value* lowerShuffle(Builder& builder, CallInst& call, LaneOrder order) {
  using namespace PatternMatch;
  Value *source = call.getArgOperand(1), *lane = nullptr;
  Constant* flipped = nullptr;
  const bool isButterfly = match(source, m_Xor(m_Value(lane), m_Constant(flipped))) && opOf(lane) == Op::Lane;
  return builder.CreateIntrinsic(isButterfly ? Intrinsic::nvvm_shfl_sync_bfly_i32 : Intrinsic::nvvm_shfl_sync_idx_i32,
                                 {wholeWarp(builder), call.getArgOperand(0),
                                  toHardwareLane(builder, isButterfly ? flipped : source, order),
                                  builder.getInt32(ir::simdWidth - 1)});
}

Value* hardwareLane(Builder& builder) {
  return builder.CreateAnd(builder.CreateIntrinsic(Intrinsic::nvvm_read_ptx_sreg_tid_x, {}), ir::simdWidth - 1);
}

Value* lowerBallot(Builder& builder, CallInst& call, LaneOrder order) {
  Value* vote = call.getArgOperand(0);
  // The hardware puts each lane's bit in that lane's place, so first bring each vote to where its bit belongs.
  if (order == LaneOrder::TensorCore)
    vote = builder.CreateIsNotNull(
        createShuffle(builder, builder.CreateZExt(vote, builder.getInt32Ty()), hardwareLane(builder)));
  return builder.CreateIntrinsic(Intrinsic::nvvm_vote_ballot_sync, {wholeWarp(builder), vote});
}

void widenSource(Instruction& conversion) {
  Value* source = conversion.getOperand(0);
  if (source->getType()->isIntegerTy(8) || source->getType()->isIntegerTy(16)) {
    Builder builder(&conversion);
    conversion.setOperand(0, builder.CreateIntCast(source, builder.getInt32Ty(), isa<SIToFPInst>(conversion)));
  }
}

Intrinsic::ID conversionInstruction(const IntrinsicInst& call) {
  const bool isSigned = call.getIntrinsicID() == Intrinsic::fptosi_sat;
  if (!isSigned && call.getIntrinsicID() != Intrinsic::fptoui_sat) return Intrinsic::not_intrinsic;
  if (!call.getType()->isIntegerTy(32)) return Intrinsic::not_intrinsic;
  return isSigned ? Intrinsic::nvvm_f2i_rz : Intrinsic::nvvm_f2ui_rz;
}

} // namespace

void lowerWarpOps(Function& function, unsigned architecture, LaneOrder order) {
  multiplyWithShuffles(function);
  replaceCalls(function, Op::Never, [](Builder& builder, CallInst&) { return builder.getFalse(); });
  replaceCalls(function, Op::Reduce,
               [&](Builder& builder, CallInst& call) { return lowerReduce(builder, call, architecture); });
  replaceCalls(function, Op::Ballot,
               [&](Builder& builder, CallInst& call) { return lowerBallot(builder, call, order); });
  replaceCalls(function, Op::Shuffle,
               [&](Builder& builder, CallInst& call) { return lowerShuffle(builder, call, order); });
  replaceCalls(function, Op::Any, [](Builder& builder, CallInst& call) {
    return builder.CreateIntrinsic(Intrinsic::nvvm_vote_any_sync, {wholeWarp(builder), call.getArgOperand(0)});
  });
  for (const Op op : {Op::LaneFence, Op::SimdgroupBarrier})
    replaceCalls(function, op, [](Builder& builder, CallInst&) {
      return builder.CreateIntrinsic(Intrinsic::nvvm_bar_warp_sync, {wholeWarp(builder)});
    });
  // Not the aligned form, since warps may wait at different barriers.
  replaceCalls(function, Op::ThreadgroupBarrier, [](Builder& builder, CallInst&) {
    return builder.CreateIntrinsic(Intrinsic::nvvm_barrier_cta_sync_all, {builder.getInt32(0)});
  });
  replaceCalls(function, Op::Lane,
               [&](Builder& builder, CallInst&) { return fromHardwareLane(builder, hardwareLane(builder), order); });
}

void useApproximateMath(Function& function) {
  for (CallInst* call : callsOf(function, Op::Math)) {
    StringRef name = call->getCalledFunction()->getName();
    if (!name.consume_front(ir::intrinsic::fastMathPrefix)) continue;
    // The hardware's log2 is just outside Metal's bound. Its sin and cos are inside, but too coarse for the twiddle
    // factors of a long FFT that passes on a Mac.
    const auto instruction = StringSwitch<Intrinsic::ID>(name)
                                 .Case("exp2", Intrinsic::nvvm_ex2_approx_ftz)
                                 .Case("sqrt", Intrinsic::nvvm_sqrt_approx_ftz_f)
                                 .Case("rsqrt", Intrinsic::nvvm_rsqrt_approx_ftz_f)
                                 .Default(Intrinsic::not_intrinsic);
    if (!instruction) continue;
    replaceAndErase(*call, Builder(call).CreateIntrinsic(call->getType(), instruction, {call->getArgOperand(0)}));
  }
}

void lowerInstructions(Function& function) {
  LLVMContext& context = function.getContext();
  for (Instruction& instruction : make_early_inc_range(instructions(function))) {
    if (instruction.isAtomic() && getAtomicSyncScopeID(&instruction) == SyncScope::System) {
      Use* address = addressUse(instruction);
      const bool isShared = address && (*address)->getType()->getPointerAddressSpace() == ir::ThreadgroupSpace;
      setAtomicSyncScopeID(&instruction, context.getOrInsertSyncScopeID(isShared ? "block" : "device"));
      // LLVM would widen a volatile atomic's scope to the whole system.
      if (auto* load = dyn_cast<LoadInst>(&instruction)) load->setVolatile(false);
      if (auto* store = dyn_cast<StoreInst>(&instruction)) store->setVolatile(false);
    }
    // From a whole word the conversion is four times as fast.
    if (isa<UIToFPInst, SIToFPInst>(instruction) && instruction.getType()->isFloatTy()) widenSource(instruction);
    // LLVM cannot select the vector of floats that it would split into bytes.
    if (isa<BitCastInst>(instruction) && instruction.getOperand(0)->getType()->is16bitFPTy() &&
        instruction.getType()->isVectorTy()) {
      Builder builder(&instruction);
      instruction.setOperand(
          0, builder.CreateFreeze(builder.CreateBitCast(instruction.getOperand(0), builder.getInt16Ty())));
    }
    // The hardware's conversion saturates by itself.
    auto* call = dyn_cast<IntrinsicInst>(&instruction);
    if (const Intrinsic::ID conversion = call ? conversionInstruction(*call) : Intrinsic::not_intrinsic) {
      Builder builder(call);
      replaceAndErase(*call, builder.CreateIntrinsic(
                                 conversion, {builder.CreateFPCast(call->getArgOperand(0), builder.getFloatTy())}));
    }
  }
}

} // namespace metalloid::cuda
