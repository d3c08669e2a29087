#include "passes/prepare/inline_calls.hpp"

#include "ir/source_loops.hpp"
#include "ir/type_names.hpp"
#include "passes/analysis/light_analyses.hpp"
#include "passes/pipeline.hpp"
#include "passes/prepare/direct_calls.hpp"
#include "passes/prepare/keep_stray_accesses.hpp"
#include "passes/prepare/order_sums.hpp"
#include "passes/prepare/source_loops.hpp"
#include "passes/prepare/stack_recursion.hpp"
#include "passes/primitives.hpp"
#include "passes/tidy.hpp"
#include "support/error.hpp"

#include <llvm/IR/AttributeMask.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/Module.h>
#include <llvm/Transforms/Scalar/SROA.h>
#include <llvm/Transforms/Utils/Cloning.h>
#include <llvm/Transforms/Utils/Local.h>

using namespace llvm;

namespace metalloid::passes {
namespace {

// Far above any real kernel.
constexpr size_t maxInstructions = 2'000'000;
// A function this large is counted for all its calls at once, so that calls that double at each level are refused
// early.
constexpr size_t largeFunction = 10'000;
constexpr unsigned maxCallDepth = 512;

// A function whose last act is to call itself becomes a loop. Returns whether no such call is left.
bool loopTailCalls(Function& function) {
  const SmallVector<CallInst*> calls = callsOfDefinitions(function, /*ofItself=*/true);
  if (calls.empty()) return true;
  for (CallInst* call : calls)
    while (BasicBlock* next = call->getParent()->getSingleSuccessor())
      if (!next->getSingleSuccessor() || &*next->getFirstNonPHIIt() != next->getTerminator() ||
          !TryToSimplifyUncondBranchFromEmptyBlock(next))
        break;
  runLlvmPasses(function, "tailcallelim");
  return callsOfDefinitions(function, /*ofItself=*/true).empty();
}

// LLVM's inliner joins a block to its only predecessor, wherever that stands, unless the block's address is taken.
// That would move the code after `if (c) ... else return` in front of the else arm.
void keepBlocksApart(Function& callee) {
  for (BasicBlock& block : drop_begin(callee)) BlockAddress::get(&block);
}

void releaseBlocks(Function& caller) {
  for (BasicBlock& block : caller)
    if (BlockAddress* address = BlockAddress::lookup(&block)) address->destroyConstant();
}

bool isTableOfNumbers(const Type* type) {
  if (!type->isArrayTy()) return any_of(type->subtypes(), isTableOfNumbers);
  return !type->getArrayElementType()->isPointerTy();
}

// Works from the leaves up, so that each function is simplified once however often it is called.
class Inliner {
public:
  explicit Inliner(std::string_view kernelName) : kernelName_(kernelName) {}

  void run(Function& kernel) {
    copies_[&kernel] = 1;
    flatten(kernel);
    const auto isIndirect = [](Instruction& each) {
      return isa<CallInst>(each) && !cast<CallInst>(each).getCalledFunction();
    };
    if (none_of(instructions(kernel), isIndirect)) return;
    makeCallsDirect(*kernel.getParent());
    sizes_.clear();
    flatten(kernel);
  }

private:
  void flatten(Function& function) {
    if (sizes_.contains(&function)) return;
    active_.insert(&function);
    if (active_.size() > maxCallDepth) fail("kernel '{}' nests calls more than {} deep", kernelName_, maxCallDepth);

    for (CallInst* call : callsToInline(function)) flatten(*call->getCalledFunction());
    if (enclosed_.insert(&function).second) encloseSourceLoops(function);
    // Simplifying may turn a call through a pointer into a direct one.
    for (unsigned round = 0; round == 0 || !callsToInline(function).empty(); ++round) {
      if (round > maxCallDepth) fail("kernel '{}' is recursive through a function pointer", kernelName_);
      inlineCallees(function);
      simplify(function);
    }
    if (!loopTailCalls(function)) {
      stackRecursion(function);
      simplify(function);
    }
    active_.erase(&function);
    const size_t size = sizes_[&function] = function.getInstructionCount();
    if (size >= largeFunction) requireRoom(SaturatingMultiply(size, copiesOf(function)));
  }

  void requireRoom(size_t instructions) const {
    if (instructions > maxInstructions)
      fail("kernel '{}' has more than the limit of {} instructions once its calls are inlined", kernelName_,
           maxInstructions);
  }

  // By how many chains of direct calls the kernel reaches it.
  size_t copiesOf(const Function& function) {
    if (const auto [known, isNew] = copies_.try_emplace(&function, 0); !isNew) return known->second;
    size_t copies = 0;
    for (const Use& use : function.uses())
      if (const auto* call = dyn_cast<CallInst>(use.getUser()); call && call->isCallee(&use))
        copies = SaturatingAdd(copies, copiesOf(*call->getFunction()));
    return copies_[&function] = copies;
  }

  // A call back to a function that is being flattened stays. In the end it is inlined there, as a call of itself.
  SmallVector<CallInst*> callsToInline(Function& function) const {
    SmallVector<CallInst*> calls = callsOfDefinitions(function);
    erase_if(calls, [&](const CallInst* call) { return active_.contains(call->getCalledFunction()); });
    return calls;
  }

  void inlineCallees(Function& function) {
    size_t size = function.getInstructionCount();
    // From the end, since inlining moves the rest of the block.
    const SmallVector<CallInst*> calls = callsToInline(function);
    for (CallInst* call : reverse(calls)) {
      flatten(*call->getCalledFunction());
      size += sizes_[call->getCalledFunction()];
      requireRoom(size);
      keepBlocksApart(*call->getCalledFunction());
      inlineCall(*call);
    }
    releaseBlocks(function);
  }

  void simplify(Function& function) {
    keepStrayAccesses(function);
    SROAPass(SROAOptions::PreserveCFG).run(function, analyses_);
    analyses_.clear();
    tidy(function);
  }

  std::string_view kernelName_;
  LightAnalyses analyses_;
  SmallPtrSet<Function*, 16> active_, enclosed_;
  DenseMap<const Function*, size_t> sizes_, copies_;
};

} // namespace

SmallVector<CallInst*> callsOfDefinitions(Function& function, bool ofItself) {
  SmallVector<CallInst*> calls;
  for (Instruction& instruction : instructions(function))
    if (auto* call = dyn_cast<CallInst>(&instruction))
      if (const Function* callee = call->getCalledFunction();
          callee && !callee->isDeclaration() && (callee == &function) == ofItself)
        calls.push_back(call);
  return calls;
}

void inlineCall(CallInst& call) {
  InlineFunctionInfo info;
  const InlineResult result = InlineFunction(call, info, false, nullptr, /*InsertLifetime=*/false);
  if (!result.isSuccess()) internalError(result.getFailureReason());
}

void eraseOtherDefinitions(Function& kernel) {
  for (Function& function : *kernel.getParent())
    if (&function != &kernel && !function.isDeclaration()) function.deleteBody();
  for (Function& function : make_early_inc_range(*kernel.getParent()))
    if (&function != &kernel && function.use_empty()) function.eraseFromParent();
}

void inlineCalls(Function& kernel, std::string_view kernelName) {
  const unsigned sourceLoop = kernel.getContext().getMDKindID(ir::sourceLoopMark);
  const unsigned heldSum = kernel.getContext().getMDKindID(heldSumMark);
  for (Function& function : *kernel.getParent()) {
    if (function.isIntrinsic()) continue;
    // A reference may be unbound, or hold anything in a lane that is not active.
    function.setAttributes(
        function.getAttributes().removeAttributesAtIndex(function.getContext(), AttributeList::ReturnIndex));
    for (Argument& parameter : function.args()) parameter.removeAttrs(AttributeFuncs::getUBImplyingAttributes());
    if (function.isDeclaration() && opOf(function) != Op::None) describeOp(function);
    for (Instruction& instruction : instructions(function)) {
      instruction.dropUBImplyingAttrsAndUnknownMetadata(
          {LLVMContext::MD_loop, LLVMContext::MD_annotation, sourceLoop, heldSum});
      if (opOf(&instruction) != Op::None) cast<CallInst>(instruction).setAttributes({});
    }
  }
  // LLVM's inliner would fold a read past a table's end to poison.
  SmallVector<GlobalVariable*> tables;
  for (GlobalVariable& global : kernel.getParent()->globals())
    if (global.isConstant() && isTableOfNumbers(global.getValueType())) tables.push_back(&global);
  for (GlobalVariable* table : tables) table->setConstant(false);
  Inliner(kernelName).run(kernel);
  for (GlobalVariable* table : tables) table->setConstant(true);

  for (Instruction& instruction : instructions(kernel)) {
    auto* call = dyn_cast<CallInst>(&instruction);
    if (!call) continue;
    const Function* callee = call->getCalledFunction();
    if (!callee->isIntrinsic() && opOf(*callee) == Op::None)
      fail("kernel '{}' calls '{}', which is not defined", kernelName, ir::readableName(callee->getName()));
  }
  eraseOtherDefinitions(kernel);
}

} // namespace metalloid::passes
