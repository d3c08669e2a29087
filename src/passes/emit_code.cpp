#include "passes/emit_code.hpp"

#include "passes/float_mode.hpp"
#include "support/error.hpp"

#include <llvm/ADT/ScopeExit.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/LegacyPassManager.h>
#include <llvm/IR/Module.h>
#include <llvm/IR/OptBisect.h>
#include <llvm/IR/Verifier.h>
#include <llvm/Target/TargetMachine.h>

using namespace llvm;

namespace metalloid::passes {
namespace {

// Skips the back end's optional passes where they are unwanted, or their time would grow with the square of the
// function.
class PassGate : public OptPassGate {
public:
  PassGate(const Function& function, ArrayRef<StringRef> unwanted) : skipped_(unwanted) {
    constexpr size_t mostInstructions = 4096, mostPairs = 20'000;
    // Constants that are hoisted out of the loop around so much would only be spilled.
    if (function.getInstructionCount() > mostInstructions) skipped_.push_back("early-machinelicm");
    if (pairsWithACommonTerm(function) > mostPairs) skipped_.push_back("slsr");
  }

  bool isEnabled() const override { return !skipped_.empty(); }
  bool shouldRunPass(StringRef name, StringRef /*unit*/) const override { return !is_contained(skipped_, name); }

private:
  static size_t pairsWithACommonTerm(const Function& function) {
    DenseMap<const Value*, size_t> uses;
    size_t pairs = 0;
    for (const Instruction& instruction : instructions(function))
      if (is_contained({Instruction::Add, Instruction::Mul}, instruction.getOpcode()))
        for (const Value* term : instruction.operands())
          if (!isa<Constant>(term)) pairs += uses[term]++;
    return pairs;
  }

  SmallVector<StringRef> skipped_;
};

} // namespace

std::string emitCode(Function& entry, TargetMachine& target, bool assembly, ArrayRef<StringRef> unwanted) {
  Module& module = *entry.getParent();
  markFloatMode(module);
  std::string violations;
  if (raw_string_ostream report(violations); verifyModule(module, &report)) internalError(violations.substr(0, 2000));

  LLVMContext& context = module.getContext();
  PassGate gate(entry, unwanted);
  const scope_exit restore([&, usual = &context.getOptPassGate()] { context.setOptPassGate(*usual); });
  context.setOptPassGate(gate);
  SmallString<0> code;
  raw_svector_ostream stream(code);
  legacy::PassManager manager;
  const auto kind = assembly ? CodeGenFileType::AssemblyFile : CodeGenFileType::ObjectFile;
  invariant(!target.addPassesToEmitFile(manager, stream, nullptr, kind), "the target cannot emit code");
  manager.run(module);
  return std::string(code);
}

} // namespace metalloid::passes
