#include "cpu/codegen/threadgroup_loop.hpp"

#include "cpu/codegen/addresses.hpp"
#include "cpu/codegen/frame.hpp"
#include "cpu/codegen/widen.hpp"
#include "passes/analysis/lane_count.hpp"
#include "passes/primitives.hpp"
#include "passes/threadgroup_memory.hpp"

#include <llvm/Analysis/LoopInfo.h>
#include <llvm/IR/Dominators.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/ReplaceConstant.h>
#include <llvm/Transforms/Utils/BasicBlockUtils.h>

using namespace llvm;
using namespace metalloid::passes;

namespace metalloid::cpu {
namespace {

// Where a SIMD-group goes on: at the start, after a barrier or after a yield, which are numbered in that order.
constexpr unsigned atStart = 0;
constexpr unsigned finished = ~0U;
// LLVM takes time with the square of a switch's cases, and of the paths on which a register lives.
constexpr unsigned manyPauses = 128;

class LoopBuilder {
public:
  LoopBuilder(Function& kernel, const PreparedKernel& prepared, const ir::Variant& variant)
      : kernel_(kernel), prepared_(prepared), variant_(variant), module_(*kernel.getParent()),
        builder_(kernel.getContext()), scatters_(kernel.hasFnAttribute(scattersAttribute)),
        lanes_(laneCountOf(kernel)) {}

  Function& run() {
    createEntry();
    adoptKernel();
    createLoops();
    keepValuesAcrossResumes(*entry_);
    replaceOps();
    placeMemory();
    return *entry_;
  }

private:
  BasicBlock* block(const char* name) { return BasicBlock::Create(module_.getContext(), name, entry_); }
  Value* get(AllocaInst* variable) {
    return builder_.CreateLoad(variable->getAllocatedType(), variable, keepsCountersInMemory_);
  }
  Value* increment(AllocaInst* variable) {
    Value* next = builder_.CreateNUWAdd(get(variable), ConstantInt::get(variable->getAllocatedType(), 1));
    builder_.CreateStore(next, variable);
    return next;
  }

  Value* parameter(Type* type, size_t offset) {
    LoadInst* load =
        builder_.CreateLoad(type, builder_.CreateInBoundsPtrAdd(entry_->getArg(0), builder_.getInt64(offset)));
    markInvariant(*load);
    return load;
  }
  Value* groupsOn(unsigned axis) { return parameter(builder_.getInt32Ty(), offsetof(Geometry, groups) + 4 * axis); }

  void createEntry() {
    Type *pointer = builder_.getPtrTy(), *count = builder_.getInt64Ty();
    Type* threadgroupPointer = builder_.getPtrTy(ir::ThreadgroupSpace);
    entry_ = Function::Create(
        FunctionType::get(builder_.getVoidTy(), {pointer, count, count, threadgroupPointer, pointer}, false),
        Function::ExternalLinkage, entryName, module_);
    entry_->setDoesNotThrow();
    entry_->addFnAttr("no-builtins");
    // Otherwise half of the spilled vectors may straddle two cache lines, as the caller's stack happens to lie.
    entry_->addFnAttr(Attribute::getWithStackAlignment(module_.getContext(), Align(64)));
    for (const unsigned index : {0, 3, 4}) entry_->addParamAttr(index, Attribute::NoAlias);
    entry_->addDereferenceableParamAttr(0, sizeof(ParameterBlock));
    builder_.SetInsertPoint(block("entry"));

    simdgroup_ = builder_.CreateAlloca(builder_.getInt32Ty(), nullptr, "simdgroup");
    Value* number = entry_->getArg(1);
    Value* threads = builder_.getInt32(1);
    for (unsigned axis = 0; axis < 3; ++axis) {
      group_[axis] = builder_.CreateAlloca(builder_.getInt32Ty(), nullptr, "group");
      Value* groups = builder_.CreateZExt(groupsOn(axis), count);
      builder_.CreateStore(builder_.CreateTrunc(builder_.CreateURem(number, groups), builder_.getInt32Ty()),
                           group_[axis]);
      number = builder_.CreateUDiv(number, groups);
      threads =
          builder_.CreateMul(threads, variant_.groupSize[axis]
                                          ? builder_.getInt32(variant_.groupSize[axis])
                                          : parameter(builder_.getInt32Ty(), offsetof(Geometry, groupSize) + 4 * axis));
    }
    simdgroups_ =
        builder_.CreateUDiv(builder_.CreateAdd(threads, builder_.getInt32(lanes_ - 1)), builder_.getInt32(lanes_));
  }

  Value* addressOf(const Argument& argument) {
    const size_t slot = slotOffset(argument.getArgNo());
    switch (ir::tableOf(prepared_.arguments[argument.getArgNo()].kind)) {
    case ir::ArgumentTable::Textures:
    case ir::ArgumentTable::Samplers:
    case ir::ArgumentTable::Buffers: return parameter(argument.getType(), slot);
    case ir::ArgumentTable::ThreadgroupMemory:
      return builder_.CreatePtrAdd(
          entry_->getArg(3),
          builder_.CreateAdd(parameter(builder_.getInt64Ty(), slot), builder_.getInt64(prepared_.threadgroupMemory)));
    }
    __builtin_unreachable();
  }

  void adoptKernel() {
    for (Argument& argument : kernel_.args()) argument.replaceAllUsesWith(addressOf(argument));
    start_ = &kernel_.getEntryBlock();
    for (Instruction& instruction : make_early_inc_range(*start_))
      if (isa<AllocaInst>(instruction)) instruction.moveBefore(entry_->getEntryBlock().begin());
    entry_->splice(entry_->end(), &kernel_);
    kernel_.eraseFromParent();
  }

  void createLoops() {
    SmallVector<Instruction*> returns;
    for (BasicBlock& candidate : *entry_)
      if (isa_and_nonnull<ReturnInst>(candidate.getTerminator())) returns.push_back(candidate.getTerminator());
    groupsDone_ = builder_.CreateAlloca(builder_.getInt64Ty(), nullptr, "groupsDone");
    builder_.CreateStore(builder_.getInt64(0), groupsDone_);
    BasicBlock *group = block("group"), *nextGroup = block("nextGroup"), *end = block("end");
    builder_.CreateBr(group);

    builder_.SetInsertPoint(group);
    BasicBlock* returned = canSweepRows() ? createRowSweep(nextGroup) : createSimdgroupLoop(nextGroup);
    for (Instruction* old : returns) ReplaceInstWithInst(old, BranchInst::Create(returned));

    builder_.SetInsertPoint(nextGroup);
    Value* carry = builder_.getTrue();
    for (unsigned axis = 0; axis < 3; ++axis) {
      Value* next = builder_.CreateAdd(get(group_[axis]), builder_.CreateZExt(carry, builder_.getInt32Ty()));
      carry = builder_.CreateICmpEQ(next, groupsOn(axis));
      builder_.CreateStore(builder_.CreateSelect(carry, builder_.getInt32(0), next), group_[axis]);
    }
    builder_.CreateCondBr(builder_.CreateICmpULT(increment(groupsDone_), entry_->getArg(2)), group, end);
    builder_.SetInsertPoint(end);
    builder_.CreateRetVoid();
  }

  // A kernel that scatters, as a transposition does, fills its cache lines only with a whole threadgroup.
  bool canSweepRows() const {
    return variant_.groupSize[1] > 1 && !scatters_ && !prepared_.hasThreadgroupMemory() &&
           callsOf(*entry_, Op::ThreadgroupBarrier).empty() && callsOf(*entry_, Op::Yield).empty() &&
           callsOf(*entry_, Op::Observe).empty();
  }

  // A tall threadgroup touches a little of many rows of an image. If its SIMD-groups are independent, each runs for a
  // whole row of threadgroups before the next, so that memory is walked in order. Returns the block for a return.
  BasicBlock* createRowSweep(BasicBlock* done) {
    Value* first = get(group_[0]);
    Value* left = builder_.CreateSub(entry_->getArg(2), get(groupsDone_));
    Value* inRow = builder_.CreateZExt(builder_.CreateSub(groupsOn(0), first), left->getType());
    Value* others =
        builder_.CreateSub(builder_.CreateBinaryIntrinsic(Intrinsic::umin, left, inRow), builder_.getInt64(1));
    Value* last = builder_.CreateAdd(first, builder_.CreateTrunc(others, first->getType()));
    builder_.CreateStore(builder_.CreateAdd(get(groupsDone_), others), groupsDone_);
    builder_.CreateStore(builder_.getInt32(0), simdgroup_);
    BasicBlock *row = block("row"), *returned = block("returned"), *rowEnd = block("rowEnd");
    builder_.CreateBr(row);

    builder_.SetInsertPoint(row);
    builder_.CreateStore(first, group_[0]);
    builder_.CreateBr(start_);
    builder_.SetInsertPoint(returned);
    builder_.CreateCondBr(builder_.CreateICmpULE(increment(group_[0]), last), start_, rowEnd);
    builder_.SetInsertPoint(rowEnd);
    builder_.CreateStore(last, group_[0]);
    builder_.CreateCondBr(builder_.CreateICmpULT(increment(simdgroup_), simdgroups_), row, done);
    return returned;
  }

  // Jumps to the target with the index `where`, through a tree of switches if there are many.
  void createDispatch(Value* where, ArrayRef<BasicBlock*> targets, BasicBlock* otherwise) {
    if (targets.size() <= manyPauses) {
      SwitchInst* choice = builder_.CreateSwitch(where, otherwise);
      for (auto [index, target] : enumerate(targets)) choice->addCase(builder_.getInt32(index), target);
      return;
    }
    Value* remainder = builder_.CreateURem(where, builder_.getInt32(manyPauses));
    SmallVector<BasicBlock*> branches;
    for (size_t first = 0; first < targets.size(); first += manyPauses) {
      const IRBuilderBase::InsertPointGuard guard(builder_);
      builder_.SetInsertPoint(branches.emplace_back(block("resume")));
      createDispatch(remainder, targets.drop_front(first).take_front(manyPauses), otherwise);
    }
    createDispatch(builder_.CreateUDiv(where, builder_.getInt32(manyPauses)), branches, otherwise);
  }

  // Runs the SIMD-groups in rounds until all have returned. A round in which none yields releases the barrier.
  // Returns the block for a SIMD-group that returns.
  BasicBlock* createSimdgroupLoop(BasicBlock* done) {
    auto pauses = callsOf(*entry_, Op::ThreadgroupBarrier);
    const unsigned barriers = pauses.size();
    pauses.append(callsOf(*entry_, Op::Yield));
    BasicBlock* next = block("nextSimdgroup");
    if (pauses.empty() || variant_.mostThreads() <= ir::simdWidth) {
      for (CallInst* pause : pauses) pause->eraseFromParent();
      builder_.CreateStore(builder_.getInt32(0), simdgroup_);
      builder_.CreateBr(start_);
      builder_.SetInsertPoint(next);
      builder_.CreateCondBr(builder_.CreateICmpULT(increment(simdgroup_), simdgroups_), start_, done);
      return next;
    }

    keepsCountersInMemory_ = pauses.size() > manyPauses;
    frameCount_ = divideCeil(variant_.mostThreads(), ir::simdWidth);
    IRBuilder<> variables(&entry_->getEntryBlock().front());
    AllocaInst* places =
        variables.CreateAlloca(FixedVectorType::get(builder_.getInt32Ty(), ir::maxSimdgroups), nullptr, "places");
    AllocaInst* anyPaused = variables.CreateAlloca(builder_.getInt1Ty(), nullptr, "anyPaused");
    AllocaInst* anyYielded = variables.CreateAlloca(builder_.getInt1Ty(), nullptr, "anyYielded");
    const auto place = [&] { return builder_.CreateInBoundsGEP(builder_.getInt32Ty(), places, get(simdgroup_)); };
    BasicBlock *round = block("round"), *visit = block("visit"), *resume = block("resume");
    BasicBlock *returned = block("returned"), *roundEnd = block("roundEnd");
    builder_.CreateStore(ConstantInt::get(places->getAllocatedType(), atStart), places);
    builder_.CreateStore(builder_.getFalse(), anyYielded);
    builder_.CreateBr(round);

    builder_.SetInsertPoint(round);
    Value* barrierHolds = get(anyYielded);
    for (AllocaInst* variable : {simdgroup_, anyPaused, anyYielded})
      builder_.CreateStore(Constant::getNullValue(variable->getAllocatedType()), variable);
    builder_.CreateBr(visit);

    builder_.SetInsertPoint(visit);
    Value* where = builder_.CreateLoad(builder_.getInt32Ty(), place());
    builder_.CreateCondBr(builder_.CreateAnd(barrierHolds, builder_.CreateICmpULE(where, builder_.getInt32(barriers))),
                          next, resume);
    SmallVector<BasicBlock*> targets(pauses.size() + 1);
    targets[atStart] = start_;
    // From the end, since splitting moves the rest of the block.
    for (const unsigned index : reverse(seq(pauses.size()))) {
      CallInst* pause = pauses[index];
      BasicBlock* before = pause->getParent();
      targets[index + 1] = before->splitBasicBlock(pause->getNextNode(), "resumed");
      before->getTerminator()->setSuccessor(0, next);
      builder_.SetInsertPoint(pause);
      builder_.CreateStore(builder_.getInt32(index + 1), place());
      builder_.CreateStore(builder_.getTrue(), anyPaused);
      if (index >= barriers) builder_.CreateStore(builder_.getTrue(), anyYielded);
      pause->eraseFromParent();
    }

    builder_.SetInsertPoint(resume);
    createDispatch(where, targets, next);

    builder_.SetInsertPoint(returned);
    builder_.CreateStore(builder_.getInt32(finished), place());
    builder_.CreateBr(next);
    builder_.SetInsertPoint(next);
    builder_.CreateCondBr(builder_.CreateICmpULT(increment(simdgroup_), simdgroups_), visit, roundEnd);
    builder_.SetInsertPoint(roundEnd);
    builder_.CreateCondBr(get(anyPaused), round, done);
    return returned;
  }

  void replaceOps() {
    const auto replace = [&](Op op, function_ref<Value*(CallInst&)> value) {
      replaceCalls(*entry_, op, [&](IRBuilder<>&, CallInst& call) {
        builder_.SetInsertPoint(&call);
        return value(call);
      });
    };
    replace(Op::Simdgroup, [&](CallInst&) { return get(simdgroup_); });
    replace(Op::Threadgroup, [&](CallInst& call) { return get(group_[constantOperand(call, 0)]); });
    replace(Op::Geometry, [&](CallInst& call) { return parameter(call.getType(), constantOperand(call, 0)); });
    replace(Op::LogBuffer, [&](CallInst& call) { return parameter(call.getType(), offsetof(Geometry, logAddress)); });
    replace(Op::Trap, [&](CallInst& call) {
      builder_.CreateStore(call.getArgOperand(0), parameter(builder_.getPtrTy(), offsetof(Geometry, trapAddress)),
                           /*isVolatile=*/true);
      return builder_.CreateIntrinsic(Intrinsic::trap, {});
    });
  }

  void place(GlobalVariable& variable, function_ref<Value*()> address) {
    convertUsersOfConstantsToInstructions({&variable});
    while (!variable.use_empty()) {
      Use& use = *variable.use_begin();
      auto* user = cast<Instruction>(use.getUser());
      auto* phi = dyn_cast<PHINode>(user);
      builder_.SetInsertPoint(phi ? phi->getIncomingBlock(use)->getTerminator() : user);
      use.set(address());
    }
    variable.eraseFromParent();
  }

  void placeMemory() {
    for (auto [variable, offset] : layOutThreadgroupMemory(module_).offsets)
      place(*variable, [&] { return builder_.CreatePtrAdd(entry_->getArg(3), builder_.getInt64(offset)); });

    // Each variable is an array over the SIMD-groups.
    uint64_t size = 0;
    for (GlobalVariable& variable : make_early_inc_range(module_.globals())) {
      if (variable.getSection() != frameSection) continue;
      const uint64_t stride =
          alignTo(module_.getDataLayout().getTypeStoreSize(variable.getValueType()), *variable.getAlign());
      const uint64_t start = alignTo(size, 64);
      size = start + stride * frameCount_;
      place(variable, [&] {
        Value* first = builder_.CreatePtrAdd(entry_->getArg(4), builder_.getInt64(start));
        if (frameCount_ == 1) return first;
        Value* index = builder_.CreateZExt(get(simdgroup_), builder_.getInt64Ty());
        return builder_.CreatePtrAdd(first, builder_.CreateMul(index, builder_.getInt64(stride)));
      });
    }
    new GlobalVariable(module_, builder_.getInt64Ty(), true, GlobalValue::ExternalLinkage, builder_.getInt64(size),
                       framesSizeName);
  }

  Function& kernel_;
  const PreparedKernel& prepared_;
  const ir::Variant& variant_;
  Module& module_;
  IRBuilder<> builder_;
  bool scatters_;
  unsigned lanes_;
  Function* entry_ = nullptr;
  BasicBlock* start_ = nullptr;
  AllocaInst* simdgroup_ = nullptr;
  AllocaInst* groupsDone_ = nullptr;
  std::array<AllocaInst*, 3> group_{};
  Value* simdgroups_ = nullptr;
  bool keepsCountersInMemory_ = false;
  unsigned frameCount_ = 1; // SIMD-groups that never pause share one frame
};

} // namespace

void yieldInSpinLoops(Function& function) {
  const DominatorTree tree(function);
  const LoopInfo loops(tree);
  for (Loop* loop : loops.getLoopsInPreorder()) {
    if (none_of(loop->blocks(), [&](const BasicBlock* block) { return any_of(*block, watchesMemory); })) continue;
    SmallVector<BasicBlock*> latches;
    loop->getLoopLatches(latches);
    for (BasicBlock* latch : latches) {
      IRBuilder<> builder(latch->getTerminator());
      builder.CreateFence(AtomicOrdering::SequentiallyConsistent, SyncScope::SingleThread);
      createOp(builder, Op::Yield, builder.getVoidTy());
    }
  }
}

Function& buildThreadgroupLoop(Function& kernel, const PreparedKernel& prepared, const ir::Variant& variant) {
  return LoopBuilder(kernel, prepared, variant).run();
}

} // namespace metalloid::cpu
