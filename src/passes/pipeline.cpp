#include "passes/pipeline.hpp"

#include "passes/float_mode.hpp"
#include "passes/opaque_copies.hpp"
#include "support/error.hpp"

#include <llvm/Bitcode/BitcodeReader.h>
#include <llvm/IR/DiagnosticInfo.h>
#include <llvm/IR/DiagnosticPrinter.h>
#include <llvm/IR/Verifier.h>
#include <llvm/Passes/PassBuilder.h>
#include <llvm/Support/CommandLine.h>
#include <llvm/Target/TargetMachine.h>
#include <llvm/Transforms/InstCombine/InstCombine.h>

using namespace llvm;

namespace metalloid::passes {
namespace {

struct Combine : PassInfoMixin<Combine> {
  static PreservedAnalyses run(Function& function, FunctionAnalysisManager& analyses) {
    const OpaqueCopies copies(function);
    return InstCombinePass().run(function, analyses);
  }
};

PipelineTuningOptions tuning() {
  PipelineTuningOptions options;
  options.LoopVectorization = false;
  options.SLPVectorization = true;
  options.CallGraphProfile = false;
  return options;
}

struct Managers {
  explicit Managers(TargetMachine* target) : builder(target, tuning()) {
    builder.registerPipelineParsingCallback(
        [](StringRef name, FunctionPassManager& passes, ArrayRef<PassBuilder::PipelineElement>) {
          if (name == "combine") passes.addPass(Combine());
          return name == "combine";
        });
    builder.registerModuleAnalyses(modules);
    builder.registerCGSCCAnalyses(components);
    builder.registerFunctionAnalyses(functions);
    builder.registerLoopAnalyses(loops);
    builder.crossRegisterProxies(loops, functions, components, modules);
  }

  PassBuilder builder;
  LoopAnalysisManager loops;
  FunctionAnalysisManager functions;
  CGSCCAnalysisManager components;
  ModuleAnalysisManager modules;
};

} // namespace

void runLlvmPasses(Function& function, StringRef passes, TargetMachine* target) {
  Managers managers(target);
  FunctionPassManager manager;
  if (llvm::Error error = managers.builder.parsePassPipeline(manager, passes))
    internalError(toString(std::move(error)));
  manager.run(function, managers.functions);
}

void optimize(Function& entry, TargetMachine& target) {
  markFloatMode(*entry.getParent());
  const OpaqueCopies copies(entry);
  Managers managers(&target);
  managers.builder.buildPerModuleDefaultPipeline(OptimizationLevel::O3).run(*entry.getParent(), managers.modules);
}

void setLlvmOption(StringRef name, StringRef value) { cl::getRegisteredOptions()[name]->addOccurrence(0, name, value); }

bool dumpsIr() {
  const char* setting = std::getenv("METALLOID_DUMP_IR");
  return setting && *setting && StringRef(setting) != "0";
}

void dumpIr(std::string_view pass, const Module& module) {
  if (!dumpsIr()) return;
  std::string text;
  raw_string_ostream stream(text);
  stream << "; *** IR after " << pass << " ***\n" << module;
  const bool broken = verifyModule(module, &stream);
  errs() << text;
  if (broken) internalError(fmt::format("{} left invalid IR", pass));
}

std::unique_ptr<LLVMContext> createContext() {
  throwOnFatalErrors();
  auto context = std::make_unique<LLVMContext>();
  context->setDiagnosticHandlerCallBack([](const DiagnosticInfo* diagnostic, void*) {
    if (diagnostic->getSeverity() != DS_Error) return;
    std::string text;
    raw_string_ostream stream(text);
    DiagnosticPrinterRawOStream printer(stream);
    diagnostic->print(printer);
    internalError(text);
  });
  return context;
}

LoadedKernel::LoadedKernel(const PreparedKernel& kernel, const TargetMachine& target) : context(createContext()) {
  context->setDiscardValueNames(!dumpsIr());
  auto parsed = parseBitcodeFile(MemoryBufferRef(kernel.bitcode, kernel.name), *context);
  if (!parsed) internalError(toString(parsed.takeError()));
  module = std::move(*parsed);
  module->setTargetTriple(target.getTargetTriple());
  module->setDataLayout(target.createDataLayout());
  markFloatMode(*module);
  function = module->getFunction(preparedFunctionName);
}

} // namespace metalloid::passes
