#include "frontend/messages.hpp"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/Regex.h>

namespace metalloid::frontend {
namespace {

// Applied in this order. POSIX's [[:<:]] and [[:>:]] are the edges of a word.
constexpr std::pair<llvm::StringRef, llvm::StringRef> rewordings[] = {
    {"__restrict (__global|__local|__constant)[[:>:]]", "\\1"},
    {"[[:<:]](const )?__constant[[:>:]]", "constant"},
    {"[[:<:]]__global[[:>:]]", "device"},
    {"[[:<:]]__local[[:>:]]", "threadgroup"},
    {"[[:<:]]_Float16[[:>:]]", "half"},
    {"[[:<:]]__bf16[[:>:]]", "bfloat"},
    {"unsigned ([a-z]+ __attribute__\\(\\(ext_vector_type)", "u\\1"},
    {" __attribute__\\(\\(ext_vector_type\\(([0-9]+)\\)\\)\\)", "\\1"},
    {"([2-4]') \\(vector of [2-4] '[^']*' values\\)", "\\1"},
    {"no member named '[^']*' in '(const )?metal::(texture|depth)([123]d|cube|_buffer).*",
     "textures are unsupported by Metalloid"},
    {"cannot convert between vector values of different size", "the operands are vectors of different types"},
    {": [^:]*from vector (.*) to scalar (.*) of different size", ": cannot convert the vector \\1 to the scalar \\2"},
    {"variable length arrays in C\\+\\+ are a Clang extension.*",
     "the length of an array must be known when the source is compiled"}};

} // namespace

std::string inMetalsWords(std::string_view diagnostics) {
  if (diagnostics.empty()) return {};
  const llvm::Regex isMessage("(^|:[0-9]+: )(fatal error|error|warning|note): ");
  std::vector<std::pair<std::string, bool>> lines;
  for (const llvm::StringRef line : llvm::split(diagnostics, '\n')) lines.emplace_back(line, isMessage.match(line));
  for (const auto& [pattern, replacement] : rewordings) {
    const llvm::Regex clangs(pattern);
    for (auto& [line, rewords] : lines)
      while (rewords && clangs.match(line)) line = clangs.sub(replacement, line);
  }
  return llvm::join(llvm::make_first_range(lines), "\n");
}

} // namespace metalloid::frontend
