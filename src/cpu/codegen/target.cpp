#include "cpu/codegen/target.hpp"

#include "cpu/codegen/isa/isa.hpp"
#include "passes/pipeline.hpp"
#include "support/error.hpp"

#include <llvm/MC/TargetRegistry.h>
#include <llvm/Support/TargetSelect.h>
#include <llvm/Target/TargetMachine.h>
#include <llvm/TargetParser/Host.h>
#include <sys/auxv.h>

#include <mutex>

using namespace llvm;

namespace metalloid::cpu {
namespace {

void initialize() {
  InitializeNativeTarget();
  InitializeNativeTargetAsmPrinter();
  // Scheduling takes time with the square of a block's accesses, and widened blocks are long.
  passes::setLlvmOption("dag-maps-huge-region", "64");
  // In a function with fewer blocks, CodeGenPrepare starts again from the top after each of many changes.
  passes::setLlvmOption("cgpp-huge-func", "256");
}

#ifdef __aarch64__
// A processor's name would bring features that a virtual machine may lack, and SVE, whose loads ZeroLoads cannot
// finish.
Target detect(std::string_view limit) {
  Processor processor{"generic"};
  const unsigned long capabilities = getauxval(AT_HWCAP);
  if (capabilities & HWCAP_ATOMICS) processor.features.emplace_back("+lse");
  if (capabilities & HWCAP_ASIMDHP) processor.features.emplace_back("+fullfp16");
  if (capabilities & HWCAP_ASIMDDP) processor.features.emplace_back("+dotprod");
  return aarch64Target(processor, limit);
}
#else
Target detect(std::string_view limit) {
  Processor processor{sys::getHostCPUName().str()};
  for (const auto& feature : sys::getHostCPUFeatures())
    processor.features.push_back((feature.second ? "+" : "-") + feature.first().str());
  sort(processor.features);
  return x86Target(processor, limit);
}
#endif

} // namespace

const Target& Target::host() {
  // Compiles may outlive static destructors.
  static const Target& target = *new Target(detect(StringRef(std::getenv("METALLOID_CPU_ISA"))));
  return target;
}

std::unique_ptr<TargetMachine> Target::createMachine() const {
  static std::once_flag initialized;
  std::call_once(initialized, initialize);
  std::string error;
  const llvm::Target* backEnd = TargetRegistry::lookupTarget(Triple(triple), error);
  invariant(backEnd != nullptr, error);
  TargetOptions options;
  options.EmitStackSizeSection = true;
  return std::unique_ptr<TargetMachine>(
      backEnd->createTargetMachine(Triple(triple), processor, features, options, Reloc::PIC_, CodeModel::Small));
}

} // namespace metalloid::cpu
