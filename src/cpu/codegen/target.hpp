// The processor that code is compiled for.
#pragma once

#include <memory>
#include <string>

namespace llvm {
class TargetMachine;
}

namespace metalloid::cpu {

constexpr unsigned cacheLine = 64;

// The host's, less whatever METALLOID_CPU_ISA (sse2, avx2 or avx512) leaves out.
struct Target {
  static const Target& host();

  std::unique_ptr<llvm::TargetMachine> createMachine() const;

  // Whether one instruction loads or stores just the active lanes, for elements of this many bytes.
  bool masksAccesses(unsigned elementSize) const { return hasAvx512 || (hasAvx2 && elementSize >= 4); }

  std::string processor, features;
  bool hasAvx2 = false;
  bool hasAvx512 = false;
};

} // namespace metalloid::cpu
