// The processor that code is compiled for. Passes ask what it can do, and only isa/ knows instruction sets by name.
#pragma once

#include <memory>
#include <string>

namespace llvm {
class IRBuilderBase;
class TargetMachine;
class Value;
} // namespace llvm

namespace metalloid::cpu {

constexpr unsigned cacheLine = 64;

struct Target {
  // The host's, limited to METALLOID_CPU_ISA.
  static const Target& host();

  std::unique_ptr<llvm::TargetMachine> createMachine() const;

  // Whether one instruction loads or stores just the active lanes, for elements of this many bytes.
  bool masksAccesses(unsigned elementSize) const { return narrowestMasked != 0 && elementSize >= narrowestMasked; }

  // That a function is widened to: a register of words, and no fewer than 8.
  unsigned fewestLanes() const { return vectorBytes > 32 ? vectorBytes / 4 : 8; }

  std::string triple, processor, features;
  unsigned vectorBytes = 16, vectorRegisters = 16;
  unsigned narrowestMasked = 0;
  // Without them a mask is a vector, and a masked access, if there is any, is slower than a plain one.
  bool hasMaskRegisters = false;
  bool gathers = false, scatters = false;
  bool comparesUnsigned = true, countsBitsOfWords = false;
  // Whether another core may see a thread's stores, or it may make its loads, out of their order.
  bool reordersAccesses = false;
  // For one register of floats, to 14 bits. Null where refining the estimate would take longer than a division.
  llvm::Value* (*estimateReciprocalRoot)(llvm::IRBuilderBase& builder, llvm::Value* x) = nullptr;
  // Picks one of 16 bytes for each of up to 32 indices. Null where no instruction does.
  llvm::Value* (*shuffleBytes)(llvm::IRBuilderBase& builder, llvm::Value* bytes, llvm::Value* indices) = nullptr;
};

} // namespace metalloid::cpu
