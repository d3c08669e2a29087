#include "passes/prepare/bindings.hpp"

#include "ir/references.hpp"
#include "support/error.hpp"

#include <llvm/IR/Constants.h>
#include <llvm/IR/Instructions.h>
#include <llvm/IR/Module.h>
#include <llvm/IR/ReplaceConstant.h>

using namespace llvm;

namespace metalloid::passes {
namespace {

void replaceLoads(Constant& address, Argument& value) {
  for (User* user : make_early_inc_range(address.users())) {
    if (auto* cast = dyn_cast<ConstantExpr>(user); cast && cast->isCast()) replaceLoads(*cast, value);
    auto* load = dyn_cast<LoadInst>(user);
    if (!load || load->getType() != value.getType() || load->getFunction() != value.getParent()) continue;
    load->replaceAllUsesWith(&value);
    load->eraseFromParent();
  }
}

} // namespace

void computeIndices(const Function& entry, std::span<ir::Argument> arguments) {
  SmallVector<const ir::Argument*> computed;
  for (const auto [position, argument] : enumerate(arguments)) {
    const Attribute source = entry.getAttributes().getParamAttr(position, ir::attribute::index);
    if (!source.isValid()) continue;
    const GlobalVariable* variable = entry.getParent()->getNamedGlobal(source.getValueAsString());
    const auto* value =
        variable && variable->hasInitializer() ? dyn_cast<ConstantInt>(variable->getInitializer()) : nullptr;
    if (!value) fail("the library is damaged: it lacks the index of '{}'", argument.name);
    const uint32_t last = lastIndexOf(tableOf(argument.kind));
    if (value->getValue().ugt(last))
      fail("the function constants give '{}' the index {}, and it must be from 0 to {}", argument.name,
           value->getSExtValue(), last);
    argument.index = value->getZExtValue();
    computed.push_back(&argument);
  }
  for (const ir::Argument* argument : computed)
    for (const ir::Argument& other : arguments)
      if (&other != argument && other.index == argument->index && tableOf(other.kind) == tableOf(argument->kind))
        fail("the function constants give '{}' the index {}, which '{}' has too", argument->name, other.index,
             other.name);
}

void bindProgramScope(Function& entry, std::span<const ir::Argument> arguments, std::string_view kernelName) {
  Module& module = *entry.getParent();
  for (const auto [parameter, argument] : zip(entry.args(), arguments)) {
    GlobalVariable* binding = module.getNamedGlobal(ir::bindingName(argument));
    if (!binding) continue;
    if (argument.kind == ir::ArgumentKind::Sampler) {
      convertUsersOfConstantsToInstructions({binding});
      binding->replaceUsesWithIf(&parameter, [](const Use& use) { return isa<Instruction>(use.getUser()); });
    }
    replaceLoads(*binding, parameter);
    binding->removeDeadConstantUsers();
    if (!binding->use_empty())
      fail("kernel '{}' keeps the address of the binding '{}', whose value alone can be used", kernelName,
           argument.name);
  }
  for (GlobalVariable& variable : module.globals()) {
    if (!variable.getName().starts_with(ir::bindingPrefix)) continue;
    variable.removeDeadConstantUsers();
    if (!variable.use_empty())
      fail("kernel '{}' reaches a binding at program scope with the index {}, which its own file must declare too",
           kernelName, variable.getName().rsplit('.').second.str());
  }
}

} // namespace metalloid::passes
