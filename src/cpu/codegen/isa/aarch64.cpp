#include "cpu/codegen/isa/isa.hpp"

#include "support/error.hpp"

#include <llvm/ADT/StringExtras.h>

using namespace llvm;

namespace metalloid::cpu {

Target aarch64Target(const Processor& processor, std::string_view limit) {
  if (!is_contained({"", "neon", "neon-fp16"}, limit))
    fail("METALLOID_CPU_ISA is '{}', and must be neon or neon-fp16", limit);
  std::vector<std::string> features{"+neon"};
  if (limit != "neon") append_range(features, processor.features);
  return {.triple = "aarch64-unknown-linux-gnu",
          .processor = processor.name,
          .features = join(features, ","),
          .vectorRegisters = 32,
          .reordersAccesses = true};
}

} // namespace metalloid::cpu
