#include "passes/prepare/link.hpp"

#include "ir/references.hpp"
#include "ir/type_names.hpp"
#include "passes/pipeline.hpp"
#include "passes/prepare/direct_calls.hpp"
#include "passes/prepare/specialize.hpp"
#include "support/error.hpp"

#include <llvm/ADT/StringSet.h>
#include <llvm/Bitcode/BitcodeReader.h>
#include <llvm/Bitcode/BitcodeWriter.h>
#include <llvm/IR/DebugInfo.h>
#include <llvm/IR/Module.h>
#include <llvm/Linker/Linker.h>

using namespace llvm;

namespace metalloid::passes {
namespace {

// What a definition is called while it moves into the kernel's module.
constexpr std::string_view arrivingName = "metalloid.arriving";

std::string bitcodeOf(const Module& module) {
  std::string bitcode;
  raw_string_ostream stream(bitcode);
  WriteBitcodeToFile(module, stream);
  return bitcode;
}

void renameFile(const Module& module, StringRef from, StringRef to) {
  DebugInfoFinder found;
  found.processModule(module);
  SmallVector<DIScope*> scopes(found.scopes());
  append_range(scopes, found.subprograms());
  for (DIScope* scope : scopes)
    if (DIFile* file = scope->getFile(); file && file->getFilename() == from)
      file->replaceOperandWith(0, MDString::get(module.getContext(), to));
}

class KernelLinker {
public:
  KernelLinker(const ir::Library& library, const ir::KernelInfo& kernel, std::span<const ir::ConstantValue> constants,
               const Linkage& linkage)
      : library_(library), constants_(constants), linkage_(linkage), functions_(linkage.functions.size()),
        module_(extract(library, entryOf(kernel), constants, *context_)),
        unit_{.name = library.units()[kernel.unit].name, .kernels = {kernel}} {
    adoptSources(library, *module_);
  }

  std::string run() && {
    for (const auto [index, function] : enumerate(linkage_.functions))
      if (function.handle != 0) functionAt(index).addFnAttr(ir::attribute::handle, std::to_string(function.handle));
    while (GlobalValue* declaration = nextImport()) resolve(*declaration);
    if (linkage_.callDepth != 0) module_->addModuleFlag(Module::Max, ir::callDepthFlag, linkage_.callDepth);
    const std::string bitcode = bitcodeOf(*module_);
    unit_.bitcode = bitcode;
    return ir::writeContainer(ir::ContainerKind::Library, {&unit_, 1});
  }

private:
  GlobalValue* nextImport() const {
    for (GlobalValue& global : module_->global_values())
      if (ir::isImport(global) && !undefined_.contains(global.getName())) return &global;
    return nullptr;
  }

  void resolve(GlobalValue& declaration) {
    GlobalObject* definition = definitionOf(declaration);
    if (!definition) {
      undefined_.insert(declaration.getName());
      return;
    }
    if (declaration.getType() != definition->getType() ||
        (isa<Function>(declaration) && !isSameButForNames(declaration.getValueType(), definition->getValueType())))
      fail("'{}' is linked to a definition of another type", ir::readableName(declaration.getName()));
    declaration.replaceAllUsesWith(definition);
    definition->takeName(&declaration);
    declaration.eraseFromParent();
  }

  GlobalObject* definitionOf(const GlobalValue& declaration) {
    if (const auto* function = dyn_cast<Function>(&declaration);
        function && function->hasFnAttribute(ir::attribute::visible))
      for (const auto [index, linked] : enumerate(linkage_.functions))
        if (function->getFnAttribute(ir::attribute::visible).getValueAsString() == linked.linkedName)
          return &functionAt(index);
    const std::string symbol = declaration.getName().str();
    if (GlobalObject* known = symbols_.lookup(symbol)) return known;
    for (const auto& library : linkage_.libraries)
      if (library->findDefinition(symbol)) return symbols_[symbol] = &bring(*library, symbol, {});
    // A linked function may call back into the kernel's library.
    return library_.findDefinition(symbol) ? symbols_[symbol] = &bring(library_, symbol, constants_) : nullptr;
  }

  Function& functionAt(size_t index) {
    const LinkedFunction& linked = linkage_.functions[index];
    Function*& function = functions_[index];
    if (!function) function = &cast<Function>(bring(*linked.library, ir::visibleSymbol(linked.name), linked.constants));
    return *function;
  }

  // Each definition comes with its own copy of all that it reaches, since their constants may differ.
  GlobalObject& bring(const ir::Library& library, std::string_view symbol,
                      std::span<const ir::ConstantValue> constants) {
    const Root root = exportOf(library, symbol);
    // Modules in one context share their files' records, which may have to be renamed in this one alone.
    const auto apart = createContext();
    const std::unique_ptr<Module> part = extract(library, root, constants, *apart);
    adoptSources(library, *part);
    GlobalValue* named = part->getNamedValue(root.symbol);
    GlobalObject* definition = named->getAliaseeObject();
    if (named != definition) named->eraseFromParent();
    const std::string name = definition->getName().str();
    definition->setName(arrivingName);
    definition->setLinkage(GlobalValue::ExternalLinkage);

    const std::string bitcode = bitcodeOf(*part);
    invariant(!Linker::linkModules(*module_, cantFail(parseBitcodeFile({bitcode, name}, *context_))),
              "the functions of a pipeline do not link");
    auto& arrived = cast<GlobalObject>(*module_->getNamedValue(arrivingName));
    arrived.setLinkage(GlobalValue::InternalLinkage);
    arrived.setName(name);
    return arrived;
  }

  // Every library that is compiled from text has a file of one name, and the checker quotes lines by that name.
  void adoptSources(const ir::Library& library, const Module& module) {
    for (const ir::Unit& unit : library.units())
      for (const ir::SourceFile& file : unit.sources) {
        const std::string name = placeSource(file);
        if (name != file.name) renameFile(module, file.name, name);
      }
  }

  std::string placeSource(const ir::SourceFile& file) {
    for (unsigned copy = 1;; ++copy) {
      std::string name = copy == 1 ? file.name : fmt::format("{} ({})", file.name, copy);
      const auto known = std::ranges::find(unit_.sources, name, &ir::SourceFile::name);
      if (known == unit_.sources.end()) return unit_.sources.emplace_back(name, file.text).name;
      if (known->text == file.text) return name;
    }
  }

  const ir::Library& library_;
  const std::span<const ir::ConstantValue> constants_;
  const Linkage& linkage_;
  std::vector<Function*> functions_; // those of the linkage that have been brought
  StringMap<GlobalObject*> symbols_;
  StringSet<> undefined_;
  const std::unique_ptr<LLVMContext> context_ = createContext();
  const std::unique_ptr<Module> module_;
  ir::Unit unit_;
};

} // namespace

std::string link(const ir::Library& library, const ir::KernelInfo& kernel, std::span<const ir::ConstantValue> constants,
                 const Linkage& linkage) {
  return KernelLinker(library, kernel, constants, linkage).run();
}

} // namespace metalloid::passes
