#include "cuda/codegen/loads/pipeline.hpp"

#include "cuda/codegen/registers.hpp"
#include "passes/analysis/convergence.hpp"
#include "passes/pipeline.hpp"
#include "passes/primitives.hpp"

#include <llvm/ADT/DepthFirstIterator.h>
#include <llvm/Analysis/LoopIterator.h>
#include <llvm/Analysis/PostDominators.h>
#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/IR/IntrinsicsNVPTX.h>
#include <llvm/IR/PatternMatch.h>
#include <llvm/Transforms/Utils/BasicBlockUtils.h>

using namespace llvm;
using namespace metalloid::passes;

namespace metalloid::cuda {
namespace {

// Of a thread's registers, one in so many may hold what was loaded ahead.
constexpr unsigned shareOfRegisters = 5;
// It bounds what is copied.
constexpr size_t mostPredicted = 600;

// A branch's condition, and the value that leads on.
using Test = std::pair<Value*, bool>;

// Loads of one block. An iteration runs it if all the tests hold.
struct Group {
  SmallVector<LoadInst*> loads;
  SmallVector<Test> tests;
};

struct Plan {
  BasicBlock* header;
  Instruction* entering; // the preheader's branch
  BranchInst* repeating; // the latch's
  // For all of the next iteration's loads. A wait for one that went round the loop is a wait for all that have begun.
  Instruction* place;
  SmallPtrSet<const Value*, 16> predicted;
  SmallVector<Group, 2> groups;
};

bool isThreadgroupBarrier(const Instruction& instruction) {
  return PatternMatch::match(&instruction, PatternMatch::m_Intrinsic<Intrinsic::nvvm_barrier_cta_sync_all>());
}

bool mayChangeDeviceMemory(Instruction& instruction) {
  if (isa<FenceInst>(instruction)) return true;
  const Use* address = isa<MemIntrinsic>(instruction) ? &instruction.getOperandUse(0) : addressUse(instruction);
  return address && instruction.mayWriteToMemory() && !all_of(objectsOf(*address), [](const Value* object) {
           return isa<AllocaInst>(object) || object->getType()->getPointerAddressSpace() == ir::ThreadgroupSpace;
         });
}

// If not, and no thread goes its own way, a load from device memory may pass any barrier.
bool mayWriteBeforeABarrier(Function& entry) {
  df_iterator_default_set<BasicBlock*> before;
  for (BasicBlock& block : entry)
    if (any_of(block, isThreadgroupBarrier))
      for (BasicBlock* each : inverse_depth_first_ext(&block, before))
        if (any_of(*each, mayChangeDeviceMemory)) return true;
  return false;
}

class Planner {
public:
  Planner(Loop& loop, const LoopInfo& loops, const DominatorTree& before, const PostDominatorTree& after)
      : loop_(loop), loops_(loops), before_(before), after_(after) {}

  std::optional<Plan> plan(bool takesAnyBuffer, unsigned spareWords) {
    BasicBlock* latch = loop_.getLoopLatch();
    auto* branch = latch && loop_.getExitingBlock() == latch ? dyn_cast<BranchInst>(latch->getTerminator()) : nullptr;
    if (!branch || !loop_.getLoopPreheader() || !predicts(branch->getCondition())) return std::nullopt;
    LoopBlocksRPO order(&loop_);
    order.perform(&loops_);
    SmallVector<Group, 2> groups;
    bool hasBarrier = false;
    Instruction* place = branch;
    for (BasicBlock* block : order) {
      if (loops_.getLoopFor(block) != &loop_) continue;
      const std::optional<SmallVector<Test>> tests = testsFor(block);
      for (Instruction& instruction : *block)
        if (isThreadgroupBarrier(instruction) && before_.dominates(block, latch)) {
          hasBarrier = true;
          if (place == branch && !groups.empty()) place = &instruction;
        } else if (auto* load = dyn_cast<LoadInst>(&instruction); load && tests && canMove(*load, takesAnyBuffer)) {
          if (groups.empty() || groups.back().loads[0]->getParent() != block) groups.push_back({{}, *tests});
          groups.back().loads.push_back(load);
        }
    }
    if (!hasBarrier) return std::nullopt;
    Plan plan{loop_.getHeader(), loop_.getLoopPreheader()->getTerminator(), branch, place, predicted_};
    for (const Group& group : groups) {
      unsigned words = 0;
      for (const LoadInst* load : group.loads) words += wordsOf(*load);
      if (words > spareWords) continue;
      spareWords -= words;
      plan.groups.push_back(group);
    }
    return plan;
  }

private:
  bool canMove(LoadInst& load, bool takesAnyBuffer) {
    return load.isSimple() && load.getPointerAddressSpace() == ir::DeviceSpace &&
           !loop_.hasLoopInvariantOperands(&load) &&
           (takesAnyBuffer || load.hasMetadata(LLVMContext::MD_invariant_load)) && predicts(load.getPointerOperand());
  }

  // Whether arithmetic gives it for any iteration.
  bool predicts(Value* value) {
    SmallSetVector<Value*, 16> needed;
    needed.insert(value);
    for (size_t index = 0; index < needed.size(); ++index) {
      if (loop_.isLoopInvariant(needed[index]) || predicted_.contains(needed[index])) continue;
      auto& instruction = *cast<Instruction>(needed[index]);
      const bool isArithmetic =
          isa<PHINode>(instruction) ? instruction.getParent() == loop_.getHeader() : isPure(instruction);
      if (!isArithmetic || needed.size() + predicted_.size() > mostPredicted) return false;
      for (Value* operand : instruction.operands()) needed.insert(operand);
    }
    for (Value* each : needed)
      if (!loop_.isLoopInvariant(each)) predicted_.insert(each);
    return true;
  }

  // The entry's parameter never changes.
  static bool isPure(const Instruction& instruction) {
    const auto* load = dyn_cast<LoadInst>(&instruction);
    return isSafeToSpeculativelyExecute(&instruction) &&
           (load ? isa<Argument>(getUnderlyingObject(load->getPointerOperand())) : !instruction.mayReadFromMemory());
  }

  std::optional<SmallVector<Test>> testsFor(BasicBlock* block) {
    SmallVector<Test> tests;
    for (BasicBlock* above = nullptr; block != loop_.getHeader(); block = above) {
      above = before_.getNode(block)->getIDom()->getBlock();
      if (after_.dominates(block, above)) continue;
      auto* branch = dyn_cast<BranchInst>(above->getTerminator());
      if (!block->getSinglePredecessor() || !branch || !branch->isConditional() || !predicts(branch->getCondition()))
        return std::nullopt;
      tests.emplace_back(branch->getCondition(), branch->getSuccessor(0) == block);
    }
    return tests;
  }

  Loop& loop_;
  const LoopInfo& loops_;
  const DominatorTree& before_;
  const PostDominatorTree& after_;
  SmallPtrSet<const Value*, 16> predicted_;
};

bool isNarrow(const LoadInst& load) {
  return is_contained({8U, 16U}, load.getType()->getPrimitiveSizeInBits().getFixedValue());
}
Type* bitsOf(const LoadInst& load) {
  return isNarrow(load) ? IntegerType::get(load.getContext(), load.getType()->getPrimitiveSizeInBits())
                        : load.getType();
}
// The driver would pack narrow values into registers, and wait for them to do so.
Type* carriedTypeOf(const LoadInst& load) {
  return isNarrow(load) ? Type::getInt32Ty(load.getContext()) : load.getType();
}

// Computes a loop's predicted values for one iteration.
class Iteration {
public:
  Iteration(const Plan& plan, IRBuilderBase& builder, std::function<Value*(PHINode&)> valueOfPhi)
      : plan_(plan), builder_(builder), valueOfPhi_(std::move(valueOfPhi)) {}

  Value* operator()(Value* value) {
    if (!plan_.predicted.contains(value)) return value;
    if (auto* phi = dyn_cast<PHINode>(value)) return valueOfPhi_(*phi);
    if (Value* known = copies_.lookup(value)) return known;
    Instruction* copy = cast<Instruction>(value)->clone();
    copy->dropPoisonGeneratingAnnotations();
    copy->dropUBImplyingAttrsAndMetadata();
    for (Use& operand : copy->operands()) operand = (*this)(operand);
    return copies_[value] = builder_.Insert(copy);
  }

  Value* holds(Test test) { return test.second ? (*this)(test.first) : builder_.CreateNot((*this)(test.first)); }

  // What the iteration does not load stays as it was.
  SmallVector<Value*> load(const Group& group, Value* happens, ArrayRef<Value*> unchanged) {
    for (const Test& test : reverse(group.tests)) happens = builder_.CreateLogicalAnd(happens, holds(test));
    BasicBlock* before = builder_.GetInsertBlock();
    builder_.SetInsertPoint(SplitBlockAndInsertIfThen(happens, builder_.GetInsertPoint(), false));
    BasicBlock* loading = builder_.GetInsertBlock();
    SmallVector<Value*> values;
    for (const auto [load, old] : zip_equal(group.loads, unchanged)) {
      Instruction* copy = load->clone();
      copy->setOperand(0, (*this)(load->getPointerOperand()));
      Type* type = carriedTypeOf(*load);
      PHINode* merged = PHINode::Create(type, 2, "ahead", loading->getSingleSuccessor()->begin());
      merged->addIncoming(
          builder_.CreateZExtOrBitCast(builder_.CreateBitCast(builder_.Insert(copy), bitsOf(*load)), type), loading);
      merged->addIncoming(old, before);
      values.push_back(merged);
    }
    return values;
  }

private:
  const Plan& plan_;
  IRBuilderBase& builder_;
  const std::function<Value*(PHINode&)> valueOfPhi_;
  DenseMap<Value*, Value*> copies_;
};

void loadAhead(const Plan& plan, const Group& group) {
  const auto comingBy = [](PHINode& phi, Instruction* branch) {
    return phi.getIncomingValueForBlock(branch->getParent());
  };
  SmallVector<Value*> nothing, carried;
  for (const LoadInst* load : group.loads) nothing.push_back(PoisonValue::get(carriedTypeOf(*load)));
  IRBuilder<> builder(plan.entering);
  Iteration first(plan, builder, [&](PHINode& phi) { return comingBy(phi, plan.entering); });
  const SmallVector<Value*> firsts = first.load(group, builder.getTrue(), nothing);
  for (const Value* value : firsts)
    carried.push_back(PHINode::Create(value->getType(), 2, "loaded", plan.header->begin()));

  builder.SetInsertPoint(plan.place);
  Iteration current(plan, builder, [](PHINode& phi) { return &phi; });
  Iteration next(plan, builder, [&](PHINode& phi) { return current(comingBy(phi, plan.repeating)); });
  const SmallVector<Value*> nexts = next.load(
      group, current.holds({plan.repeating->getCondition(), plan.repeating->getSuccessor(0) == plan.header}), carried);

  for (auto [load, phi, early, late] : zip_equal(group.loads, carried, firsts, nexts)) {
    auto* loaded = cast<PHINode>(phi);
    loaded->addIncoming(early, plan.entering->getParent());
    loaded->addIncoming(late, plan.repeating->getParent());
    builder.SetInsertPoint(load);
    replaceAndErase(*load, builder.CreateBitCast(builder.CreateTruncOrBitCast(loaded, bitsOf(*load)), load->getType()));
  }
}

} // namespace

bool passesBarriersTogether(Function& function) {
  const Structure structure(function);
  const Convergence convergence(structure, Uniformity(structure, Uniformity::Scope::Threadgroup));
  return all_of(callsOf(function, Op::ThreadgroupBarrier),
                [&](const CallInst* barrier) { return convergence.holdsIn(barrier->getParent()); });
}

void pipelineLoads(Function& entry, unsigned threadsPerBlock, bool staysTogether) {
  runLlvmPasses(entry, "loop-simplify");
  const DominatorTree before(entry);
  const PostDominatorTree after(entry);
  const LoopInfo loops(before);
  const bool takesAnyBuffer = staysTogether && !mayWriteBeforeABarrier(entry);
  SmallVector<Plan, 0> plans;
  for (Loop* loop : loops.getLoopsInPreorder())
    if (auto plan = Planner(*loop, loops, before, after)
                        .plan(takesAnyBuffer, registersOfAThread(threadsPerBlock) / shareOfRegisters))
      plans.push_back(std::move(*plan));
  // An inner loop's addresses may come from an outer one's loads.
  for (const Plan& plan : reverse(plans))
    for (const Group& group : plan.groups) loadAhead(plan, group);
  if (!plans.empty()) runLlvmPasses(entry, "instsimplify,adce");
}

} // namespace metalloid::cuda
