#include "ir/references.hpp"

#include "ir/reflection.hpp"

#include <llvm/IR/Constants.h>
#include <llvm/IR/Module.h>

namespace metalloid::ir {
namespace {

void collect(llvm::User& user, std::vector<llvm::GlobalValue*>& found) {
  for (llvm::Value* operand : user.operand_values()) {
    if (auto* global = llvm::dyn_cast<llvm::GlobalValue>(operand))
      found.push_back(global);
    else if (llvm::isa<llvm::ConstantExpr, llvm::ConstantAggregate>(operand))
      collect(*llvm::cast<llvm::Constant>(operand), found);
  }
}

std::vector<llvm::GlobalValue*> referencesOf(llvm::GlobalValue& global) {
  std::vector<llvm::GlobalValue*> found;
  const auto follow = [&](llvm::Attribute name) {
    if (!name.isValid()) return;
    if (llvm::GlobalValue* named = global.getParent()->getNamedValue(name.getValueAsString())) found.push_back(named);
  };
  if (auto* function = llvm::dyn_cast<llvm::Function>(&global)) {
    for (llvm::BasicBlock& block : *function)
      for (llvm::Instruction& instruction : block) collect(instruction, found);
    for (unsigned index = 0; index < function->arg_size(); ++index)
      for (const std::string_view name : {attribute::gate, attribute::index})
        follow(function->getAttributes().getParamAttr(index, name));
    if (function->getName().starts_with(entryPrefix))
      for (llvm::Function& other : *function->getParent())
        if (other.hasFnAttribute(attribute::handle)) found.push_back(&other);
  } else {
    collect(global, found);
    if (auto* variable = llvm::dyn_cast<llvm::GlobalVariable>(&global))
      follow(variable->getAttribute(attribute::initializer));
  }
  return found;
}

} // namespace

void walkReferences(llvm::GlobalValue& root, llvm::DenseSet<llvm::GlobalValue*>& reached,
                    llvm::function_ref<void(llvm::GlobalValue&)> visit) {
  for (llvm::SmallVector<llvm::GlobalValue*> pending{&root}; !pending.empty();) {
    llvm::GlobalValue* global = pending.pop_back_val();
    if (!reached.insert(global).second) continue;
    visit(*global);
    llvm::append_range(pending, referencesOf(*global));
  }
}

bool isImport(const llvm::GlobalValue& global) {
  const llvm::StringRef name = global.getName();
  return global.isDeclaration() && !name.starts_with("llvm.") && !name.starts_with("__metalloid_") &&
         !constantPosition(global);
}

void renameOrMerge(llvm::GlobalValue& declaration, std::string_view name) {
  llvm::GlobalValue* known = declaration.getParent()->getNamedValue(name);
  if (!known) return declaration.setName(name);
  declaration.replaceAllUsesWith(llvm::ConstantExpr::getPointerBitCastOrAddrSpaceCast(known, declaration.getType()));
  declaration.eraseFromParent();
}

std::string bindingName(const Argument& argument) {
  const ArgumentTable table = tableOf(argument.kind);
  const std::string space = table == ArgumentTable::Textures   ? "texture"
                            : table == ArgumentTable::Samplers ? "sampler"
                                                               : std::to_string(addressSpaceOf(argument.kind));
  return std::string(bindingPrefix) + space + "." + std::to_string(argument.index);
}

std::optional<size_t> constantPosition(const llvm::GlobalValue& global) {
  const auto* variable = llvm::dyn_cast<llvm::GlobalVariable>(&global);
  if (!variable || !variable->hasAttribute(attribute::functionConstant)) return std::nullopt;
  return std::stoul(variable->getAttribute(attribute::functionConstant).getValueAsString().str());
}

} // namespace metalloid::ir
