#include "frontend/describe.hpp"

#include "ir/dynamic_linking.hpp"
#include "ir/references.hpp"

#include <llvm/IR/Module.h>

#include <set>

namespace metalloid::frontend {
namespace {

using namespace llvm;

// The positions of the function constants that an entry reaches.
std::set<size_t> constantsOf(Function& entry) {
  std::set<size_t> positions;
  DenseSet<GlobalValue*> reached;
  ir::walkReferences(entry, reached, [&](GlobalValue& global) {
    if (const auto position = ir::constantPosition(global)) positions.insert(*position);
  });
  return positions;
}

} // namespace

void markVisible(Module& module, std::string_view symbol, std::string_view name, ir::Unit& unit) {
  Function* function = module.getFunction(symbol);
  if (!function) return;
  if (function->isDeclarationForLinker()) return function->addFnAttr(ir::attribute::visible, name);
  const std::string alias = ir::visibleSymbol(name);
  if (module.getNamedValue(alias)) return;
  GlobalAlias::create(GlobalValue::ExternalLinkage, alias, function);
  unit.exports.push_back(alias);
}

void describe(Module& module, ir::Unit& unit) {
  for (const GlobalValue& global : module.global_values()) {
    const StringRef name = global.getName();
    const auto* function = dyn_cast<Function>(&global);
    const bool isLinkedLater = function && function->hasFnAttribute(ir::attribute::visible);
    if (ir::isImport(global) && !global.use_empty() && !isLinkedLater) unit.imports.push_back(name.str());
    if (!global.isDeclaration() && !global.isDiscardableIfUnused() && !name.starts_with("__metalloid_"))
      unit.exports.push_back(name.str());
  }
  if (unit.constants.empty()) return;
  for (ir::KernelInfo& kernel : unit.kernels)
    for (size_t position : constantsOf(*module.getFunction(std::string(ir::entryPrefix) + kernel.name)))
      kernel.constants.push_back(unit.constants[position]);
}

} // namespace metalloid::frontend
