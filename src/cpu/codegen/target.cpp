#include "cpu/codegen/target.hpp"

#include "passes/pipeline.hpp"
#include "support/error.hpp"

#include <llvm/ADT/StringExtras.h>
#include <llvm/MC/TargetRegistry.h>
#include <llvm/Support/TargetSelect.h>
#include <llvm/Target/TargetMachine.h>
#include <llvm/TargetParser/Host.h>

using namespace llvm;

namespace metalloid::cpu {
namespace {

Target detect() {
  InitializeNativeTarget();
  InitializeNativeTargetAsmPrinter();
  // Scheduling takes time with the square of a block's accesses, and widened blocks are long.
  passes::setLlvmOption("dag-maps-huge-region", "64");
  const char* setting = std::getenv("METALLOID_CPU_ISA");
  const StringRef limit = setting && *setting ? setting : "avx512";
  if (!is_contained({"sse2", "avx2", "avx512"}, limit))
    fail("METALLOID_CPU_ISA is '{}', and must be sse2, avx2 or avx512", limit.str());

  const StringMap<bool> present = sys::getHostCPUFeatures();
  Target target{.processor = sys::getHostCPUName().str()};
  target.hasAvx2 = limit != "sse2" && present.lookup("avx2");
  target.hasAvx512 = limit == "avx512" && present.lookup("avx512bw") && present.lookup("avx512vl");
  SmallVector<std::string> features;
  for (const auto& feature : present) features.push_back((feature.second ? "+" : "-") + feature.first().str());
  sort(features);
  // Turning a feature off also turns off all that build on it.
  if (!target.hasAvx512) features.push_back("-avx512f");
  if (limit == "sse2") features.push_back("-sse3");
  // The alternative to a gather instruction is a branch for each lane.
  if (target.hasAvx2) features.push_back("+fast-gather,-prefer-no-gather,-prefer-256-bit");
  target.features = join(features, ",");
  return target;
}

} // namespace

const Target& Target::host() {
  static const Target& target = *new Target(detect()); // Compiles may outlive static destructors.
  return target;
}

std::unique_ptr<TargetMachine> Target::createMachine() const {
  const Triple triple(sys::getProcessTriple());
  std::string error;
  const llvm::Target* backEnd = TargetRegistry::lookupTarget(triple, error);
  invariant(backEnd != nullptr, error);
  return std::unique_ptr<TargetMachine>(
      backEnd->createTargetMachine(triple, processor, features, TargetOptions(), Reloc::PIC_, CodeModel::Small));
}

} // namespace metalloid::cpu
