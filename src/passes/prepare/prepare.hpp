// The part of compiling a kernel that depends on neither the engine nor the dispatch.
#pragma once

#include "ir/library.hpp"

#include <algorithm>

namespace llvm {
class Function;
}

namespace metalloid::passes {

struct ArgumentUse {
  bool read = false;
  bool written = false;
  bool passesFirstElement = false; // or may
};

// An integer in a `constant` argument that offsets are computed from.
struct Stride {
  uint32_t argument = 0, offset = 0;
  uint32_t usefulZeros = 0; // with so many low zeros, it allows the widest accesses
  bool isInBytes = false;   // so that even single elements may be misaligned
};

struct PreparedKernel {
  std::string name;
  std::vector<ir::Argument> arguments;
  std::vector<ArgumentUse> uses; // one for each argument
  std::vector<Stride> strides;
  bool followsPointers = false;   // it reaches memory through addresses that it loads, as from an argument buffer
  bool logs = false;              // it needs Launch::logAddress
  bool traps = false;             // it needs Launch::trapAddress
  uint32_t threadgroupMemory = 0; // bytes that it declares itself, a multiple of 16
  uint32_t maxThreadsPerThreadgroup = 0;
  std::string bitcode; // one function, with everything inlined
  std::string events;  // what the Instrument returned

  bool hasThreadgroupMemory() const {
    return threadgroupMemory > 0 ||
           std::ranges::count(arguments, ir::ArgumentKind::Threadgroup, &ir::Argument::kind) > 0;
  }
};

// Makes a kernel call an ir::Observer, and returns a description of the events. The function has its source lines, its
// calls inlined and its variables in registers, and is otherwise as it was written.
using Instrument = std::string (*)(llvm::Function& function, const PreparedKernel& kernel, const ir::Library& library);

// Throws an Error for what only shows in a whole kernel, such as a function that nothing defines.
PreparedKernel prepare(const ir::Library& library, const ir::KernelInfo& kernel,
                       std::span<const ir::ConstantValue> constants, Instrument instrument = nullptr);

} // namespace metalloid::passes
