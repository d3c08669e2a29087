#include "passes/prepare/specialize.hpp"

#include "ir/references.hpp"
#include "ir/upgrade/upgrade.hpp"
#include "ir/verify.hpp"
#include "passes/pipeline.hpp"
#include "passes/prepare/bindings.hpp"
#include "passes/prepare/define_behavior.hpp"
#include "passes/prepare/specialize_evaluate.hpp"
#include "support/error.hpp"

#include <Metalloid/DataTypes.hpp>
#include <llvm/Analysis/ConstantFolding.h>
#include <llvm/Analysis/ValueTracking.h>
#include <llvm/Bitcode/BitcodeReader.h>
#include <llvm/IR/Constants.h>
#include <llvm/IR/Instructions.h>
#include <llvm/IR/Module.h>
#include <llvm/Linker/Linker.h>

#include <map>

namespace metalloid::passes {
namespace {

using namespace llvm;

void require(llvm::Error problem) {
  if (problem) fail("the library is damaged: {}", toString(std::move(problem)));
}

void eraseUnreached(Module& module, const DenseSet<GlobalValue*>& reached) {
  std::vector<GlobalValue*> unreached;
  // The bitcode reader may still hold an intrinsic that it has to rename.
  for (GlobalValue& global : module.global_values())
    if (!reached.contains(&global) && (module.isMaterialized() || !global.getName().starts_with("llvm.")))
      unreached.push_back(&global);
  for (GlobalValue* global : unreached) {
    global->replaceAllUsesWith(PoisonValue::get(global->getType()));
    global->eraseFromParent();
  }
}

// What only computed constants, or gated arguments, is no longer needed.
void keepWhatItReaches(GlobalValue& root) {
  DenseSet<GlobalValue*> live;
  ir::walkReferences(root, live, [&](GlobalValue& global) {
    if (&global != &root && !global.isDeclaration()) global.setLinkage(GlobalValue::InternalLinkage);
  });
  eraseUnreached(*root.getParent(), live);
}

// Reads from a library's units only the bodies that one symbol reaches.
class Extraction {
public:
  Extraction(const ir::Library& library, LLVMContext& context) : library_(library), context_(context) {}

  // By unit, with all that was not reached gone.
  std::map<uint32_t, std::unique_ptr<Module>> of(const Root& root) && {
    reach(root.unit, root.symbol);
    for (auto& [unit, module] : modules_) prune(*module);
    for (const auto& [module, declared, defined] : renamed_)
      if (GlobalValue* declaration = module->getNamedValue(declared)) ir::renameOrMerge(*declaration, defined);
    return std::move(modules_);
  }

private:
  void reach(uint32_t unit, StringRef symbol) {
    GlobalValue* root = open(unit).getNamedValue(symbol);
    if (!root || root->isDeclaration()) fail("the library is damaged: it lacks the code of '{}'", symbol.str());
    ir::walkReferences(*root, reached_, [&](GlobalValue& global) {
      require(global.materialize());
      const auto owner = global.isDeclaration() ? library_.findDefinition(global.getName()) : std::nullopt;
      if (!owner) return;
      if (StringRef(owner->symbol) != global.getName())
        renamed_.emplace_back(global.getParent(), global.getName().str(), owner->symbol);
      shared_.insert(open(owner->unit).getNamedValue(owner->symbol));
      reach(owner->unit, owner->symbol);
    });
  }

  Module& open(uint32_t unit) {
    std::unique_ptr<Module>& module = modules_[unit];
    if (module) return *module;
    const ir::Unit& stored = library_.units()[unit];
    require(getLazyBitcodeModule({stored.bitcode, stored.name}, context_, /*ShouldLazyLoadMetadata=*/true,
                                 /*IsImporting=*/true)
                .moveInto(module));
    return *module;
  }

  void prune(Module& module) {
    eraseUnreached(module, reached_);
    require(module.materializeAll());
    for (GlobalValue& global : module.global_values())
      if (!global.isDeclaration())
        global.setLinkage(shared_.contains(&global) ? GlobalValue::ExternalLinkage : GlobalValue::InternalLinkage);
    ir::upgrade(module);
    if (const std::string violation = ir::findViolation(module); !violation.empty())
      fail("the library is damaged: {}", violation);
  }

  const ir::Library& library_;
  LLVMContext& context_;
  std::map<uint32_t, std::unique_ptr<Module>> modules_;
  DenseSet<GlobalValue*> reached_;
  DenseSet<GlobalValue*> shared_; // what one unit takes from another
  // What is declared under one name and defined under another. An upgrade keeps a function's name, not its address.
  std::vector<std::tuple<Module*, std::string, StringRef>> renamed_;
};

void requireSupported(const Module& module) {
  const Function* refusal = module.getFunction(ir::refuse);
  if (!refusal || refusal->use_empty()) return;
  StringRef reason;
  getConstantStringInfo(cast<CallInst>(refusal->user_back())->getArgOperand(0), reason);
  fail("{}", reason.str());
}

std::string nameOf(uint32_t dataType) {
  const auto type = Metalloid::NumericType::of(MTL::DataType(dataType));
  return type ? type->name() : fmt::format("MTL::DataType {}", dataType);
}

// The last value that the host set. One set by name goes before one set by index.
const ir::ConstantValue* valueFor(const ir::FunctionConstant& constant, std::span<const ir::ConstantValue> values) {
  const ir::ConstantValue* found = nullptr;
  for (const ir::ConstantValue& value : values)
    if (value.name.empty() ? value.index == constant.index && (!found || found->name.empty())
                           : value.name == constant.name)
      found = &value;
  if (found && found->type != constant.type)
    fail("the function constant '{}' (index {}) has the type {}, but its value has the type {}", constant.name,
         constant.index, nameOf(constant.type), nameOf(found->type));
  return found;
}

void defineFunctionConstants(Module& module, const ir::Unit& unit, std::span<const ir::ConstantValue> values) {
  SmallPtrSet<const Value*, 8> undefined;
  for (GlobalVariable& variable : module.globals()) {
    const std::optional<size_t> position = ir::constantPosition(variable);
    if (!position) continue;
    const ir::ConstantValue* value = valueFor(unit.constants.at(*position), values);
    if (!value) undefined.insert(&variable);
    std::string bytes = value ? value->bytes : "";
    bytes.resize(module.getDataLayout().getTypeAllocSize(variable.getValueType()));
    variable.setInitializer(ConstantFoldLoadFromConst(ConstantDataArray::getString(module.getContext(), bytes, false),
                                                      variable.getValueType(), module.getDataLayout()));
    variable.setAttributes({});
    variable.setConstant(true);
    variable.setLinkage(GlobalValue::InternalLinkage);
  }
  Function* question = module.getFunction(ir::isConstantDefined);
  if (!question) return;
  for (User* user : make_early_inc_range(question->users())) {
    auto* call = cast<CallInst>(user);
    call->replaceAllUsesWith(ConstantInt::get(call->getType(), !undefined.contains(call->getArgOperand(0))));
    call->eraseFromParent();
  }
  question->eraseFromParent();
}

// Gives the entry a null for each argument that is gated off, and leaves it the rest.
Function* applyGates(Function& entry, const ir::KernelInfo& kernel, std::vector<ir::Argument>& kept) {
  if (entry.arg_size() != kernel.arguments.size())
    fail("the library is damaged: '{}' has other arguments", kernel.name);
  std::vector<llvm::Argument*> parameters;
  std::vector<Type*> types;
  for (llvm::Argument& parameter : entry.args()) {
    const Attribute gate = entry.getAttributes().getParamAttr(parameter.getArgNo(), ir::attribute::gate);
    const GlobalVariable* variable =
        gate.isValid() ? entry.getParent()->getNamedGlobal(gate.getValueAsString()) : nullptr;
    if (variable && variable->hasInitializer() && variable->getInitializer()->isNullValue()) {
      // The entry has loaded a sampler's word.
      for (User* user : parameter.users())
        if (isa<LoadInst>(user)) user->replaceAllUsesWith(Constant::getNullValue(user->getType()));
      parameter.replaceAllUsesWith(Constant::getNullValue(parameter.getType()));
      continue;
    }
    kept.push_back(kernel.arguments[parameter.getArgNo()]);
    parameters.push_back(&parameter);
    types.push_back(parameter.getType());
  }
  Function* gated = Function::Create(FunctionType::get(entry.getReturnType(), types, false), Function::ExternalLinkage,
                                     "", entry.getParent());
  gated->setConvergent();
  gated->setSubprogram(entry.getSubprogram());
  gated->splice(gated->end(), &entry);
  gated->takeName(&entry);
  for (auto [old, parameter] : zip(parameters, gated->args())) {
    old->replaceAllUsesWith(&parameter);
    parameter.takeName(old);
    if (const Attribute index = entry.getAttributes().getParamAttr(old->getArgNo(), ir::attribute::index);
        index.isValid())
      parameter.addAttr(index);
  }
  computeIndices(*gated, kept);
  entry.eraseFromParent();
  return gated;
}

} // namespace

Root entryOf(const ir::KernelInfo& kernel) { return {kernel.unit, std::string(ir::entryPrefix) + kernel.name}; }

Root exportOf(const ir::Library& library, std::string_view symbol) {
  const auto found = library.findDefinition(symbol);
  if (!found) fail("the library does not define '{}'", symbol);
  return {found->unit, std::string(found->symbol)};
}

std::vector<ConstantUse> constantUses(const ir::Library& library, const Root& root) {
  const auto context = createContext();
  std::vector<ConstantUse> uses;
  for (const auto& [unit, module] : Extraction(library, *context).of(root)) {
    const Function* question = module->getFunction(ir::isConstantDefined);
    for (const GlobalVariable& variable : module->globals()) {
      const auto asks = [&](const User* call) { return call->getOperand(0) == &variable; };
      if (const auto position = ir::constantPosition(variable))
        uses.push_back({library.units()[unit].constants.at(*position), !question || none_of(question->users(), asks)});
    }
  }
  return uses;
}

std::unique_ptr<Module> extract(const ir::Library& library, const Root& root,
                                std::span<const ir::ConstantValue> constants, LLVMContext& context) {
  auto modules = Extraction(library, context).of(root);
  for (auto& [unit, module] : modules) {
    requireSupported(*module);
    // Before anything is folded.
    for (Function& function : *module) defineArithmetic(function);
    defineFunctionConstants(*module, library.units()[unit], constants);
    for (GlobalVariable& variable : module->globals()) evaluateInitializer(variable);
  }

  std::unique_ptr<Module> whole = std::move(modules.extract(root.unit).mapped());
  for (auto& [unit, module] : modules)
    invariant(!Linker::linkModules(*whole, std::move(module)), "the units of a library do not link");
  keepWhatItReaches(*whole->getNamedValue(root.symbol));
  return whole;
}

SpecializedKernel specialize(const ir::Library& library, const ir::KernelInfo& kernel,
                             std::span<const ir::ConstantValue> constants, LLVMContext& context) {
  const Root root = entryOf(kernel);
  SpecializedKernel result{extract(library, root, constants, context)};
  result.entry = applyGates(*result.module->getFunction(root.symbol), kernel, result.arguments);
  keepWhatItReaches(*result.entry);
  return result;
}

} // namespace metalloid::passes
