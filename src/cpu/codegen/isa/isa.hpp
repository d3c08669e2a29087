// What each instruction set can do. Any host can describe any of them.
#pragma once

#include "cpu/codegen/target.hpp"

#include <vector>

namespace metalloid::cpu {

// By LLVM's names, with features as "+avx2".
struct Processor {
  std::string name;
  std::vector<std::string> features;
};

// Each is the processor less whatever the instruction set `limit` leaves out, which is nothing if that is empty.

// sse2, avx2 or avx512.
Target x86Target(Processor processor, std::string_view limit);

// neon, which is Armv8.0, or neon-fp16.
Target aarch64Target(const Processor& processor, std::string_view limit);

} // namespace metalloid::cpu
