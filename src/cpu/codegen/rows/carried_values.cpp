#include "cpu/codegen/rows/carried_values.hpp"

#include <llvm/Analysis/ScalarEvolutionExpressions.h>
#include <llvm/IR/IntrinsicInst.h>

using namespace llvm;

namespace metalloid::cpu {
namespace {

using ir::Reduction;
using Values = SmallSetVector<Value*, 8>;

Value* nextOf(const PHINode& phi, const Loop& loop) { return phi.getIncomingValueForBlock(loop.getLoopLatch()); }

// The phi, and all that an iteration computes from it.
Values dependentsOf(PHINode& phi, const Loop& loop) {
  Values dependents;
  dependents.insert(&phi);
  for (size_t index = 0; index < dependents.size(); ++index)
    for (User* user : dependents[index]->users())
      if (loop.contains(cast<Instruction>(user)) &&
          !(isa<PHINode>(user) && cast<PHINode>(user)->getParent() == loop.getHeader()))
        dependents.insert(user);
  return dependents;
}

// Whether the next iteration's other phis get none of the values.
bool feedOnly(const Values& values, ArrayRef<PHINode*> phis, const Loop& loop) {
  return all_of(loop.getHeader()->phis(),
                [&](PHINode& other) { return is_contained(phis, &other) == values.contains(nextOf(other, loop)); });
}

// How the operation combines a total in that operand with the others.
std::optional<Reduction> reductionOf(const Instruction& operation, unsigned operand) {
  const auto onlyIf = [](bool holds, Reduction reduction) { return holds ? std::optional(reduction) : std::nullopt; };
  const bool mayReorder = isa<FPMathOperator>(operation) && operation.hasAllowReassoc();
  if (const auto* call = dyn_cast<IntrinsicInst>(&operation)) switch (call->getIntrinsicID()) {
    case Intrinsic::fma:
    case Intrinsic::fmuladd: return onlyIf(mayReorder && operand == 2, Reduction::Sum);
    case Intrinsic::minnum:
    case Intrinsic::smin: return Reduction::Min;
    case Intrinsic::maxnum:
    case Intrinsic::smax: return Reduction::Max;
    case Intrinsic::umin: return Reduction::UMin;
    case Intrinsic::umax: return Reduction::UMax;
    default: return std::nullopt;
    }
  switch (operation.getOpcode()) {
  case Instruction::Add: return Reduction::Sum;
  case Instruction::Sub: return onlyIf(operand == 0, Reduction::Sum);
  case Instruction::FAdd: return onlyIf(mayReorder, Reduction::Sum);
  case Instruction::FSub: return onlyIf(mayReorder && operand == 0, Reduction::Sum);
  case Instruction::Mul: return Reduction::Product;
  case Instruction::FMul: return onlyIf(mayReorder, Reduction::Product);
  case Instruction::And: return Reduction::And;
  case Instruction::Or: return Reduction::Or;
  case Instruction::Xor: return Reduction::Xor;
  default: return std::nullopt;
  }
}

std::optional<Total> asTotal(PHINode& phi, const Loop& loop) {
  const Values partials = dependentsOf(phi, loop);
  const auto isPartial = [&](Value* value) { return partials.contains(value); };
  std::optional<Reduction> common;
  for (Value* partial : drop_begin(partials)) {
    auto& operation = cast<Instruction>(*partial);
    if (isa<PHINode, SelectInst>(operation)) {
      const bool hasCondition = isa<SelectInst>(operation);
      if (!all_of(drop_begin(operation.operands(), hasCondition), isPartial) ||
          (hasCondition && isPartial(operation.getOperand(0))))
        return std::nullopt;
      continue;
    }
    const auto reduction = reductionOf(operation, find_if(operation.operands(), isPartial)->getOperandNo());
    if (!reduction || count_if(operation.operands(), isPartial) != 1 || common.value_or(*reduction) != *reduction)
      return std::nullopt;
    common = reduction;
  }
  if (!common || !feedOnly(partials, &phi, loop)) return std::nullopt;
  return Total{&phi, *common};
}

// Adds a phi that either keeps its value or takes a new one.
bool addToSelection(PHINode& phi, const Loop& loop, SmallVectorImpl<Selection>& selections) {
  auto* choice = dyn_cast<SelectInst>(nextOf(phi, loop));
  if (!choice || !loop.contains(choice) || (choice->getTrueValue() == &phi) == (choice->getFalseValue() == &phi))
    return false;
  const bool replacesOnTrue = choice->getFalseValue() == &phi;
  auto* selection =
      find_if(selections, [&](const Selection& other) { return other.condition == choice->getCondition(); });
  if (selection == selections.end())
    selection = &selections.emplace_back(Selection{choice->getCondition(), replacesOnTrue});
  selection->phis.push_back(&phi);
  if (const auto* test = dyn_cast<CmpInst>(choice->getCondition()); test && is_contained(test->operands(), &phi)) {
    Value* candidate = choice->getOperand(replacesOnTrue ? 1 : 2);
    if (!is_contained(test->operands(), candidate)) return false;
    selection->key = &phi;
    selection->comparison = test->getOperand(0) == candidate ? test->getPredicate() : test->getSwappedPredicate();
    if (!replacesOnTrue) selection->comparison = CmpInst::getInversePredicate(selection->comparison);
  }
  return selection->replacesOnTrue == replacesOnTrue;
}

// Whether the old values serve only to be kept, and the key to be compared. A NaN must never replace a number.
bool isClosed(const Selection& selection, const Loop& loop) {
  if (selection.key &&
      !is_contained({CmpInst::FCMP_OGT, CmpInst::FCMP_OGE, CmpInst::FCMP_OLT, CmpInst::FCMP_OLE},
                    selection.comparison) &&
      !(CmpInst::isIntPredicate(selection.comparison) && CmpInst::isRelational(selection.comparison)))
    return false;
  Values known, dependents;
  if (selection.key) known.insert(selection.condition);
  for (PHINode* phi : selection.phis) {
    known.insert_range(std::array<Value*, 2>{phi, nextOf(*phi, loop)});
    dependents.insert_range(dependentsOf(*phi, loop));
  }
  return dependents.size() == known.size() && feedOnly(dependents, selection.phis, loop) &&
         all_of(selection.phis, [&](PHINode* phi) {
           return !dependents.contains(
               cast<SelectInst>(nextOf(*phi, loop))->getOperand(selection.replacesOnTrue ? 1 : 2));
         });
}

} // namespace

Value* Induction::at(IRBuilderBase& builder, Value* iteration) const {
  Value* distance = builder.CreateMul(builder.CreateZExtOrTrunc(iteration, step->getType()), step);
  return start->getType()->isPointerTy() ? builder.CreatePtrAdd(start, distance) : builder.CreateAdd(start, distance);
}

std::optional<Induction> asInduction(PHINode& phi, const Loop& loop, ScalarEvolution& evolution) {
  if (!evolution.isSCEVable(phi.getType())) return std::nullopt;
  const auto* sequence = dyn_cast<SCEVAddRecExpr>(evolution.getSCEV(&phi));
  if (!sequence || sequence->getLoop() != &loop) return std::nullopt;
  const SCEV* step = sequence->getStepRecurrence(evolution);
  Value* start = phi.getIncomingValueForBlock(loop.getLoopPreheader());
  if (const auto* constant = dyn_cast<SCEVConstant>(step)) return Induction{&phi, start, constant->getValue()};
  if (const auto* unknown = dyn_cast<SCEVUnknown>(step)) return Induction{&phi, start, unknown->getValue()};
  return std::nullopt;
}

std::optional<CarriedValues> carriedValuesOf(const Loop& loop, ScalarEvolution& evolution) {
  CarriedValues carried;
  for (PHINode& phi : loop.getHeader()->phis()) {
    if (const auto induction = asInduction(phi, loop, evolution)) {
      carried.inductions.push_back(*induction);
      continue;
    }
    if (!phi.getType()->isIntegerTy() && !phi.getType()->isFloatingPointTy()) return std::nullopt;
    if (const auto total = asTotal(phi, loop))
      carried.totals.push_back(*total);
    else if (!addToSelection(phi, loop, carried.selections))
      return std::nullopt;
  }
  if (!all_of(carried.selections, [&](const Selection& selection) { return isClosed(selection, loop); }))
    return std::nullopt;
  return carried;
}

} // namespace metalloid::cpu
