#include "passes/prepare/stack_recursion.hpp"

#include "ir/references.hpp"
#include "ir/type_names.hpp"
#include "passes/pipeline.hpp"
#include "passes/primitives.hpp"
#include "support/error.hpp"

#include <llvm/Analysis/LoopInfo.h>
#include <llvm/IR/Dominators.h>
#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/Module.h>

using namespace llvm;

namespace metalloid::passes {
namespace {

template <class Kind> SmallVector<Kind*> all(Function& function) {
  SmallVector<Kind*> found;
  for (Instruction& instruction : instructions(function))
    if (auto* each = dyn_cast<Kind>(&instruction)) found.push_back(each);
  return found;
}

// Kernel IR keeps a bool in memory as a byte, and reg2mem as a bit.
void widenBits(AllocaInst& variable) {
  Type* bits = variable.getAllocatedType();
  if (!bits->isIntOrIntVectorTy(1)) return;
  Type* bytes = bits->getWithNewBitWidth(8);
  variable.setAllocatedType(bytes);
  for (User* user : to_vector(variable.users())) {
    auto* access = cast<Instruction>(user);
    IRBuilder<> builder(access);
    if (auto* store = dyn_cast<StoreInst>(access))
      builder.CreateAlignedStore(builder.CreateZExt(store->getValueOperand(), bytes), &variable, Align(1));
    else
      access->replaceAllUsesWith(builder.CreateIsNotNull(builder.CreateAlignedLoad(bytes, &variable, Align(1))));
    access->eraseFromParent();
  }
}

// Programs seldom count their calls exactly, so one that states a depth still gets the default where that fits.
unsigned stackDepth(const Module& module, uint64_t frameBytes, uint64_t sharedBytes) {
  const auto* stated = mdconst::extract_or_null<ConstantInt>(module.getModuleFlag(ir::callDepthFlag));
  if (!stated) return defaultRecursionDepth;
  const uint64_t wanted = stated->getZExtValue() + 1, usual = defaultRecursionDepth;
  const uint64_t fitting = (maxRecursionBytes - std::min<uint64_t>(sharedBytes, maxRecursionBytes)) / frameBytes;
  return std::clamp(fitting, std::min(wanted, usual), std::max(wanted, usual));
}

// Each variable gets one element for each depth. A call or a return notes where to go on, and jumps back to a switch.
class Stacker {
public:
  explicit Stacker(Function& function) : function_(function), builder_(function.getContext()) {}

  void run() {
    BasicBlock* start = function_.getEntryBlock().splitBasicBlock(function_.getEntryBlock().begin(), "start");
    for (AllocaInst* variable : all<AllocaInst>(function_)) variable->moveBefore(function_.getEntryBlock().begin());
    passThroughMemory(*start);
    // No value may stay in a register across a call, which will overwrite it.
    runLlvmPasses(function_, "reg2mem");
    const SmallVector<ReturnInst*> returns = all<ReturnInst>(function_);
    const auto backEdges = loopEdgesAroundCalls();
    giveEachDepthItsVariables();

    addSwitch(*start);
    for (const auto& [from, header] : backEdges) {
      builder_.SetInsertPoint(BasicBlock::Create(function_.getContext(), "again", &function_, latch_));
      from->getTerminator()->replaceSuccessorWith(header, builder_.GetInsertBlock());
      from->getTerminator()->setMetadata(LLVMContext::MD_loop, nullptr);
      goTo(placeOf(*header));
    }
    for (CallInst* call : calls_) descend(*call, *start);
    for (ReturnInst* end : returns) ascend(*end);
  }

private:
  AllocaInst* addVariable(Type* type, const Twine& name) {
    return IRBuilder<>(&function_.getEntryBlock().front()).CreateAlloca(type, nullptr, name);
  }
  AllocaInst* addStack(Type* type, const Twine& name) { return addVariable(ArrayType::get(type, levels_), name); }

  Value* load(AllocaInst* variable) { return builder_.CreateLoad(variable->getAllocatedType(), variable); }
  Value* topOf(AllocaInst* stack) {
    return builder_.CreateGEP(stack->getAllocatedType()->getArrayElementType(), stack, load(depth_));
  }

  // Arguments and the result change hands in variables that all depths share, and each call ends its block.
  void passThroughMemory(BasicBlock& start) {
    for (Argument& parameter : function_.args()) {
      AllocaInst* variable = parameters_.emplace_back(addVariable(parameter.getType(), parameter.getName()));
      builder_.SetInsertPoint(&start.front());
      Value* value = load(variable);
      if (Type* type = parameter.getParamByValType()) {
        AllocaInst* copy = addVariable(type, parameter.getName());
        copy->setAlignment(std::max(copy->getAlign(), parameter.getParamAlign().valueOrOne()));
        builder_.CreateMemCpy(copy, copy->getAlign(), std::exchange(value, copy), parameter.getParamAlign(),
                              function_.getDataLayout().getTypeAllocSize(type));
      }
      parameter.replaceAllUsesWith(value);
      IRBuilder<>(function_.getEntryBlock().getTerminator()).CreateStore(&parameter, variable);
    }
    if (!function_.getReturnType()->isVoidTy()) result_ = addVariable(function_.getReturnType(), "result");
    for (CallInst* call : all<CallInst>(function_)) {
      if (call->getCalledFunction() != &function_) continue;
      calls_.push_back(call);
      builder_.SetInsertPoint(&call->getParent()->splitBasicBlock(call->getNextNode(), "resume")->front());
      if (result_) call->replaceAllUsesWith(load(result_));
    }
  }

  // Going on after a call enters such a loop in the middle, so it has to repeat by way of the switch.
  SmallVector<std::pair<BasicBlock*, BasicBlock*>> loopEdgesAroundCalls() {
    const DominatorTree tree(function_);
    const LoopInfo loops(tree);
    SmallVector<std::pair<BasicBlock*, BasicBlock*>> edges;
    for (const Loop* loop : loops.getLoopsInPreorder()) {
      if (none_of(calls_, [&](CallInst* call) { return loop->contains(call); })) continue;
      for (BasicBlock* from : predecessors(loop->getHeader()))
        if (loop->contains(from)) edges.emplace_back(from, loop->getHeader());
    }
    return edges;
  }

  void giveEachDepthItsVariables() {
    const auto sizeOf = [&](const AllocaInst* variable) {
      return alignTo(*variable->getAllocationSize(function_.getDataLayout()), variable->getAlign());
    };
    SmallVector<AllocaInst*> variables;
    // Each depth also has its resumption, and all share the depth and the place.
    uint64_t frameBytes = sizeof(uint32_t), sharedBytes = 2 * sizeof(uint32_t);
    for (AllocaInst* variable : all<AllocaInst>(function_)) {
      if (variable == result_ || is_contained(parameters_, variable)) {
        sharedBytes += sizeOf(variable);
        continue;
      }
      widenBits(*variables.emplace_back(variable));
      frameBytes += sizeOf(variable);
    }
    levels_ = stackDepth(*function_.getParent(), frameBytes, sharedBytes);
    depth_ = addVariable(builder_.getInt32Ty(), "depth");
    for (AllocaInst* variable : variables) {
      AllocaInst* stack = addStack(ArrayType::get(builder_.getInt8Ty(), sizeOf(variable)), variable->getName());
      stack->setAlignment(variable->getAlign());
      for (Use& use : make_early_inc_range(variable->uses())) {
        builder_.SetInsertPoint(cast<Instruction>(use.getUser()));
        use.set(topOf(stack));
      }
      variable->eraseFromParent();
    }
  }

  void addSwitch(BasicBlock& start) {
    LLVMContext& context = function_.getContext();
    place_ = addVariable(builder_.getInt32Ty(), "place");
    resumptions_ = addStack(builder_.getInt32Ty(), "resumptions");
    BasicBlock* header = BasicBlock::Create(context, "recursion", &function_, &start);
    latch_ = BasicBlock::Create(context, "recursion.latch", &function_);
    overflow_ = BasicBlock::Create(context, "overflow", &function_);
    end_ = BasicBlock::Create(context, "recursion.end", &function_);

    builder_.SetInsertPoint(header);
    switch_ = builder_.CreateSwitch(load(place_), &start);
    builder_.SetInsertPoint(latch_);
    builder_.CreateBr(header);
    builder_.SetInsertPoint(overflow_);
    createTrap(builder_, ir::TrapCause::Recursion);
    builder_.CreateBr(end_);
    builder_.SetInsertPoint(end_);
    result_ ? builder_.CreateRet(load(result_)) : builder_.CreateRetVoid();

    function_.getEntryBlock().getTerminator()->setSuccessor(0, header);
    builder_.SetInsertPoint(&*function_.getEntryBlock().getFirstNonPHIOrDbgOrAlloca());
    builder_.CreateStore(builder_.getInt32(0), depth_);
    builder_.CreateStore(placeOf(start), place_);
  }

  ConstantInt* placeOf(BasicBlock& block) {
    if (&block == switch_->getDefaultDest()) return builder_.getInt32(0);
    if (!switch_->findCaseDest(&block)) switch_->addCase(builder_.getInt32(switch_->getNumCases() + 1), &block);
    return switch_->findCaseDest(&block);
  }

  void goTo(Value* place) {
    builder_.CreateStore(place, place_);
    builder_.CreateBr(latch_);
  }

  // Ends the builder's block by going one level down or up, unless the depth is `last`.
  void step(int levels, unsigned last, BasicBlock* otherwise) {
    BasicBlock* from = builder_.GetInsertBlock();
    from->getTerminator()->eraseFromParent();
    builder_.SetInsertPoint(from);
    Value* depth = load(depth_);
    BasicBlock* next = BasicBlock::Create(function_.getContext(), "step", &function_, from->getNextNode());
    builder_.CreateCondBr(builder_.CreateICmpEQ(depth, builder_.getInt32(last)), otherwise, next);
    builder_.SetInsertPoint(next);
    builder_.CreateStore(builder_.CreateAdd(depth, ConstantInt::getSigned(depth->getType(), levels)), depth_);
  }

  void descend(CallInst& call, BasicBlock& start) {
    builder_.SetInsertPoint(&call);
    for (const auto [argument, variable] : zip(call.args(), parameters_)) builder_.CreateStore(argument, variable);
    builder_.CreateStore(placeOf(*call.getParent()->getSingleSuccessor()), topOf(resumptions_));
    step(1, levels_ - 1, overflow_);
    goTo(placeOf(start));
    call.eraseFromParent();
  }

  void ascend(ReturnInst& end) {
    builder_.SetInsertPoint(&end);
    if (result_) builder_.CreateStore(end.getReturnValue(), result_);
    step(-1, 0, end_);
    goTo(builder_.CreateLoad(builder_.getInt32Ty(), topOf(resumptions_)));
  }

  Function& function_;
  IRBuilder<> builder_;
  unsigned levels_ = 0;
  SmallVector<CallInst*> calls_;
  SmallVector<AllocaInst*> parameters_;
  AllocaInst *result_ = nullptr, *depth_ = nullptr;
  AllocaInst* place_ = nullptr;       // the case of the switch to take next
  AllocaInst* resumptions_ = nullptr; // for each depth, the case that follows its call
  SwitchInst* switch_ = nullptr;
  BasicBlock *latch_ = nullptr, *overflow_ = nullptr, *end_ = nullptr;
};

} // namespace

void stackRecursion(Function& function) {
  Stacker(function).run();
  uint64_t bytes = 0;
  for (const AllocaInst* variable : all<AllocaInst>(function))
    bytes += *variable->getAllocationSize(function.getDataLayout());
  if (bytes > maxRecursionBytes)
    fail("the recursion of '{}' needs {} bytes in each thread, and the limit is {}",
         ir::readableName(function.getName()), bytes, maxRecursionBytes);
}

} // namespace metalloid::passes
