#include "frontend/program_scope.hpp"

#include "frontend/diagnose.hpp"
#include "ir/references.hpp"

#include <clang/AST/ASTContext.h>
#include <llvm/IR/Module.h>
#include <llvm/IR/ReplaceConstant.h>

namespace metalloid::frontend {
namespace {

std::string symbolOf(const ProgramInput& binding) { return ir::bindingName(binding.argument); }

void copyIntoFunctions(const ProgramInput& builtin, llvm::GlobalVariable& variable) {
  llvm::convertUsersOfConstantsToInstructions({&variable});
  variable.removeDeadConstantUsers();
  llvm::DenseMap<llvm::Function*, llvm::AllocaInst*> copies;
  for (llvm::Use& use : llvm::make_early_inc_range(variable.uses())) {
    auto* user = llvm::dyn_cast<llvm::Instruction>(use.getUser());
    if (!user)
      return diagnose(builtin.variable->getASTContext().getDiagnostics(), builtin.variable->getLocation(),
                      "a constant cannot hold the address of a built-in value");
    llvm::AllocaInst*& copy = copies[user->getFunction()];
    if (!copy) {
      llvm::BasicBlock& first = user->getFunction()->getEntryBlock();
      llvm::IRBuilder<> builder(&first, first.getFirstNonPHIOrDbgOrAlloca());
      copy = builder.CreateAlloca(variable.getValueType(), nullptr, builtin.variable->getName());
      builder.CreateStore(builtinValue(builder, builtin.input), copy);
    }
    use.set(copy);
  }
  variable.eraseFromParent();
}

} // namespace

llvm::Value* builtinValue(llvm::IRBuilder<>& builder, const Input& input) {
  llvm::Type *word = builder.getInt32Ty(), *element = builder.getIntNTy(input.bits);
  const llvm::FunctionCallee builtin =
      builder.GetInsertBlock()->getModule()->getOrInsertFunction(ir::intrinsic::builtin, word, word, word);
  const auto along = [&](unsigned axis) {
    return builder.CreateTrunc(
        builder.CreateCall(builtin, {builder.getInt32(static_cast<uint32_t>(*input.builtin)), builder.getInt32(axis)}),
        element);
  };
  if (input.axes == 1) return along(0);
  llvm::Value* vector = llvm::PoisonValue::get(llvm::FixedVectorType::get(element, input.axes));
  for (unsigned axis = 0; axis < input.axes; ++axis) vector = builder.CreateInsertElement(vector, along(axis), axis);
  return vector;
}

void lowerProgramInput(const ProgramInput& input, llvm::GlobalVariable& variable) {
  if (input.input.builtin) return copyIntoFunctions(input, variable);
  ir::renameOrMerge(variable, symbolOf(input));
}

void addReachedBindings(Kernel& kernel, llvm::Function& body, llvm::ArrayRef<ProgramInput> inputs) {
  if (inputs.empty()) return;
  llvm::DenseSet<llvm::GlobalValue*> reached;
  bool leavesFile = false;
  ir::walkReferences(body, reached, [&](llvm::GlobalValue& global) {
    // A table's members have its name in their symbols, and its functions may be any file's.
    leavesFile |= llvm::isa<llvm::Function>(global) &&
                  (ir::isImport(global) || global.getName().contains("5metal22visible_function_table"));
  });
  for (const ProgramInput& each : inputs)
    if (!each.input.builtin && (leavesFile || reached.contains(body.getParent()->getNamedValue(symbolOf(each)))))
      addBinding(kernel, each);
}

} // namespace metalloid::frontend
