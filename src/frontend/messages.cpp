#include "frontend/messages.hpp"

#include "ir/type_names.hpp"
#include "support/rewording.hpp"

#include <llvm/ADT/StringExtras.h>

namespace metalloid::frontend {
namespace {

// A type that templates built may take megabytes to spell.
constexpr size_t longestMessage = 8192;

std::string rewordMessage(llvm::StringRef line) {
  static const Rewording phrases[] = {
      {"metal::__tensor_ops::", "mpp::tensor_ops::"},
      {"__tensors::", ""},
      {" \\(vector of [0-9]+ '[^']*' values\\)", ""},
      {"('[^']*') \\(aka \\1\\)", "\\1"},
      {"no member named '[^']*' in '(const |constant )?metal::(texture|depth)2d_ms.*",
       "multisample textures are unsupported by Metalloid"},
      {"__textures::", ""},
      {"(no template named|use of undeclared identifier) '(tensor|d?extents)'.*",
       "'\\2' is not declared: tensors need <metal_tensor>, or language version 4.0"},
      {"cannot convert between vector values of different size", "the operands are vectors of different types"},
      {": [^:]*from vector (.*) to scalar (.*) of different size", ": cannot convert the vector \\1 to the scalar \\2"},
      {"variable length arrays in C\\+\\+ are a Clang extension.*",
       "the length of an array must be known when the source is compiled"}};
  const std::string kept = line.take_front(longestMessage).str() + (line.size() > longestMessage ? "..." : "");
  // Clang quotes a type. A line without quotes may be the user's own words, from #error.
  return reword(line.contains('\'') || line.contains("[with ") ? ir::withMetalNames(kept) : kept, phrases);
}

} // namespace

std::string inMetalsWords(std::string_view diagnostics) {
  if (diagnostics.empty()) return {};
  const llvm::Regex isMessage("(^|:[0-9]+: )(fatal error|error|warning|note): ");
  std::vector<std::string> lines;
  for (const llvm::StringRef line : llvm::split(diagnostics, '\n'))
    lines.push_back(isMessage.match(line.take_front(longestMessage)) ? rewordMessage(line) : line.str());
  return llvm::join(lines, "\n");
}

} // namespace metalloid::frontend
