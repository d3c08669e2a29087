#include "check/instrument/instrument.hpp"

#include "check/instrument/accesses.hpp"
#include "check/instrument/choices.hpp"
#include "check/instrument/narrow_loads.hpp"
#include "check/instrument/sequels.hpp"
#include "check/instrument/textures.hpp"
#include "passes/branches.hpp"
#include "passes/prepare/split_aggregates.hpp"
#include "passes/primitives.hpp"

#include <llvm/ADT/PostOrderIterator.h>
#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/Module.h>
#include <llvm/Transforms/Utils/BasicBlockUtils.h>

using namespace llvm;
using namespace metalloid::passes;

namespace metalloid::check {
namespace {

// A struct that a function returns has one label, so its members go around it.
void bypassAggregates(Function& function) {
  for (Instruction& instruction : make_early_inc_range(instructions(function)))
    if (auto* member = dyn_cast<ExtractValueInst>(&instruction); member && !member->getType()->isAggregateType())
      if (Value* inserted = FindInsertedValue(member->getAggregateOperand(), member->getIndices()))
        replaceAndErase(*member, inserted);
}

// Each new branch moves the rest of its block, which in a long one would take quadratic time.
void cutLongBlocks(ArrayRef<Instruction*> instructions) {
  constexpr unsigned maxLength = 256;
  unsigned length = 0;
  for (Instruction* instruction : reverse(instructions)) {
    length = instruction->isTerminator() ? 0 : length + 1;
    if (length > 0 && length % maxLength == 0 && !isa<PHINode>(instruction))
      instruction->getParent()->splitBasicBlock(instruction);
  }
}

class Instrumenter {
public:
  Instrumenter(Function& function, const PreparedKernel& kernel, const ir::Library& library)
      : function_(function), kernel_(kernel), sites_(function, kernel, library), provenance_(function, sites_),
        builder_(function.getContext()) {}

  Sites run(ArrayRef<Instruction*> instructions, SmallPtrSet<Instruction*, 8> choices) {
    choices_ = std::move(choices);
    plans_ = planAccesses(instructions, kernel_, sites_, provenance_);
    SmallVector<Instruction*> sources;
    copy_if(instructions, std::back_inserter(sources),
            [&](Instruction* each) { return plans_.lookup(each).site.parts; });
    taint_.emplace(sources);
    cutLongBlocks(instructions);
    beginThreadgroup(*instructions.front());
    for (Instruction* instruction : instructions) {
      builder_.SetInsertPoint(instruction);
      const bool endsBlock = instruction->isTerminator();
      visit(*instruction);
      if (endsBlock) sites_.leaveBlock();
    }
    taint_->finish();
    return sites_.sites();
  }

private:
  // Declaring its objects also lets LLVM see that the host can reach them.
  void beginThreadgroup(Instruction& start) {
    Results objects;
    for (GlobalVariable& variable : function_.getParent()->globals()) objects.push_back(&variable);
    append_range(objects, make_pointer_range(function_.args()));
    erase_if(objects,
             [](Value* object) { return object->getType()->getPointerAddressSpace() != ir::ThreadgroupSpace; });
    builder_.SetInsertPoint(&start);
    buildIf(builder_, builder_.CreateIsNull(builtin(ir::Builtin::SimdgroupIndexInThreadgroup)), [&] {
      return buildIf(builder_, builder_.CreateIsNotNull(sites_.notify(builder_, Action::Begin)), [&] {
        for (Value* object : objects)
          sites_.notify(builder_, sites_.add(builder_, {.action = Action::Declare, .object = sites_.objectOf(*object)}),
                        builder_.CreatePtrToInt(object, builder_.getInt64Ty()));
        return Results{};
      });
    });
  }

  Value* builtin(ir::Builtin which) {
    return createOp(builder_, Op::Builtin, builder_.getInt32Ty(),
                    {builder_.getInt32(uint32_t(which)), builder_.getInt32(0)});
  }

  void checkTexel(TexelMark mark) {
    Results operands{provenance_.of(mark.call->getArgOperand(0)).object};
    append_range(operands, drop_begin(mark.call->args(), 2));
    sites_.notifyWhen(builder_, mark.call->getArgOperand(1), {mark.writes ? Action::WriteOutside : Action::ReadOutside},
                      operands);
    mark.call->eraseFromParent();
  }

  void visit(Instruction& instruction) {
    if (addressUse(instruction))
      return instrumentAccess(instruction, plans_.at(&instruction), sites_, provenance_, *taint_);
    if (const auto mark = asTexelMark(instruction)) return checkTexel(*mark);
    const Op op = opOf(&instruction);
    if (op == Op::ThreadgroupBarrier) {
      sites_.notify(builder_, Action::ThreadgroupBarrier,
                    builder_.CreateTrunc(instruction.getOperand(0), builder_.getInt16Ty()),
                    {.isPredictable = builder_.getTrue()});
    } else if (op == Op::SimdgroupBarrier) {
      sites_.notify(builder_, Action::SimdgroupBarrier, instruction.getOperand(0));
    } else if (op == Op::Fence) {
      sites_.notify(builder_, Action::Fence, {instruction.getOperand(0), instruction.getOperand(1)});
    } else if (isa<FenceInst>(instruction)) {
      sites_.notify(builder_, Action::Fence,
                    {builder_.getInt32(~0U), builder_.getInt32(uint32_t(ir::ThreadScope::Device))});
    } else if (isa<BranchInst, SwitchInst>(instruction) && !choices_.contains(&instruction)) {
      requireDefined(builder_, instruction.getOperand(0), sites_, *taint_);
    } else if (op == Op::Trap &&
               ir::TrapCause(constantOperand(cast<CallInst>(instruction), 0)) == ir::TrapCause::Builtin) {
      sites_.notify(builder_, Action::Trap);
    } else if (op == Op::Shuffle) {
      Value* active = createOp(builder_, Op::Ballot, builder_.getInt32Ty(), builder_.getTrue());
      Value* source = builder_.CreateAnd(instruction.getOperand(1), ir::simdWidth - 1);
      sites_.notifyWhen(builder_, builder_.CreateIsNull(builder_.CreateAnd(builder_.CreateLShr(active, source), 1)),
                        {Action::Shuffle});
    }
    taint_->propagate(instruction);
  }

  Function& function_;
  const PreparedKernel& kernel_;
  SiteBuilder sites_;
  ProvenanceFinder provenance_;
  std::optional<Taint> taint_;
  IRBuilder<> builder_;
  Plans plans_;
  SmallPtrSet<Instruction*, 8> choices_;
};

} // namespace

std::string instrument(Function& function, const PreparedKernel& kernel, const ir::Library& library) {
  EliminateUnreachableBlocks(function);
  expandAndMarkTextures(function, kernel);
  bypassAggregates(function);
  narrowLoads(function);
  auto choices = exposeChoices(function);
  // The kernel's own instructions, definitions first. Its variables go before them, since blocks will be split.
  SmallVector<Instruction*> own;
  for (BasicBlock* block : ReversePostOrderTraversal<Function*>(&function))
    for (Instruction& instruction : make_early_inc_range(*block))
      if (isa<AllocaInst>(instruction))
        instruction.moveBefore(function.getEntryBlock().begin());
      else
        own.push_back(&instruction);
  auto sequels = findSequels(function);
  Sites sites = Instrumenter(function, kernel, library).run(own, std::move(choices));
  sites.sequels = std::move(sequels);
  splitAggregates(function);
  return encode(sites);
}

} // namespace metalloid::check
