#include "passes/prepare/direct_calls.hpp"

#include "ir/references.hpp"

#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/Module.h>

using namespace llvm;

namespace metalloid::passes {
namespace {

// Each with the number that a pointer to it holds: its handle, or else its position here, from 1.
using Targets = SmallVector<std::pair<Function*, ConstantInt*>>;

Targets numberTargets(Module& module) {
  Targets targets;
  for (Function& function : module) {
    function.removeDeadConstantUsers();
    if (!function.hasAddressTaken() && !function.hasFnAttribute(ir::attribute::handle)) continue;
    ConstantInt* number =
        ConstantInt::get(Type::getInt64Ty(module.getContext()),
                         function.getFnAttributeAsParsedInteger(ir::attribute::handle, targets.size() + 1));
    targets.emplace_back(&function, number);
    function.replaceUsesWithIf(ConstantExpr::getIntToPtr(number, function.getType()), [&](Use& use) {
      const auto* call = dyn_cast<CallInst>(use.getUser());
      return !call || !call->isCallee(&use) || call->getFunctionType() != function.getFunctionType();
    });
  }
  return targets;
}

Value* callDirectly(IRBuilder<>& builder, const CallInst& call, Function& target) {
  auto* direct = cast<CallInst>(call.clone());
  direct->mutateFunctionType(target.getFunctionType());
  direct->setCalledFunction(&target);
  for (const auto [argument, parameter] : zip(direct->args(), target.args()))
    argument.set(builder.CreateAggregateCast(argument, parameter.getType()));
  return builder.CreateAggregateCast(builder.Insert(direct), call.getType());
}

void chooseAmong(const Targets& targets, CallInst& call) {
  BasicBlock* before = call.getParent();
  BasicBlock* after = before->splitBasicBlock(&call, "called");
  before->getTerminator()->eraseFromParent();
  IRBuilder<> builder(&call);
  PHINode* result = call.use_empty() ? nullptr : builder.CreatePHI(call.getType(), targets.size() + 1);
  if (result) {
    result->addIncoming(Constant::getNullValue(call.getType()), before);
    call.replaceAllUsesWith(result);
  }
  builder.SetInsertPoint(before);
  SwitchInst* choice =
      builder.CreateSwitch(builder.CreatePtrToInt(call.getCalledOperand(), builder.getInt64Ty()), after);
  for (const auto [target, number] : targets) {
    if (!isSameButForNames(target->getFunctionType(), call.getFunctionType())) continue;
    BasicBlock* arm = BasicBlock::Create(call.getContext(), "call", before->getParent(), after);
    choice->addCase(number, arm);
    builder.SetInsertPoint(arm);
    Value* direct = callDirectly(builder, call, *target);
    builder.CreateBr(after);
    if (result) result->addIncoming(direct, arm);
  }
  call.eraseFromParent();
}

} // namespace

bool isSameButForNames(const Type* left, const Type* right) {
  if (left == right) return true;
  if (left->getTypeID() != right->getTypeID() || !isa<StructType, ArrayType, FunctionType>(left)) return false;
  if (left->isStructTy() && cast<StructType>(left)->isPacked() != cast<StructType>(right)->isPacked()) return false;
  if (left->isArrayTy() && left->getArrayNumElements() != right->getArrayNumElements()) return false;
  return std::ranges::equal(left->subtypes(), right->subtypes(), isSameButForNames);
}

void makeCallsDirect(Module& module) {
  const Targets targets = numberTargets(module);
  SmallVector<CallInst*> calls;
  for (Function& function : module)
    for (Instruction& instruction : instructions(function))
      if (auto* call = dyn_cast<CallInst>(&instruction); call && !call->getCalledFunction()) calls.push_back(call);
  for (CallInst* call : calls) chooseAmong(targets, *call);
}

} // namespace metalloid::passes
