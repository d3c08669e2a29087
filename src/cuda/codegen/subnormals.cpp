#include "cuda/codegen/subnormals.hpp"

#include <llvm/ADT/StringExtras.h>

using namespace llvm;

namespace metalloid::cuda {

std::string flushOnlyFloatArithmetic(const std::string& ptx) {
  std::string result;
  for (const StringRef line : split(ptx, '\n')) {
    const auto [before, after] = line.split(".ftz");
    const StringRef operation = before.ltrim(), types = after.take_until(isSpace);
    const bool keeps = types.contains("f16") || operation == "neg" || operation == "abs";
    result += (keeps ? before + after + "\n" : line + "\n").str();
  }
  return result;
}

} // namespace metalloid::cuda
