#include "cuda/codegen/driver_bugs.hpp"

#include <fmt/format.h>
#include <llvm/ADT/StringExtras.h>

#include <optional>

using namespace llvm;

namespace metalloid::cuda {
namespace {

// By the names that LLVM gives to registers. 0 for a number.
unsigned bitsOf(StringRef operand) {
  if (!operand.starts_with("%r")) return 0;
  return operand.starts_with("%rs") ? 16 : operand.starts_with("%rd") ? 64 : 32;
}

// A register that has been masked is an integer to the driver.
std::optional<std::string> maskedStore(StringRef opcode, StringRef address, StringRef data) {
  unsigned stored = 0;
  if (!to_integer(opcode.rsplit('.').second.drop_front(), stored, 10)) return std::nullopt;
  std::string masks;
  SmallVector<std::string> parts;
  for (const StringRef part : split(data.trim("{}"), ", ")) {
    const unsigned bits = bitsOf(part);
    parts.push_back(bits > stored ? fmt::format("low{}", parts.size()) : part.str());
    if (bits > stored)
      masks += fmt::format(".reg .b{0} {1}; and.b{0} {1}, {2}, {3}; ", bits, parts.back(), part.str(),
                           (uint64_t(1) << stored) - 1);
  }
  if (masks.empty()) return std::nullopt;
  const std::string list = join(parts, ", ");
  return fmt::format("\t{{ {}{} {}, {}; }}", masks, opcode.str(), address.str(),
                     parts.size() > 1 ? "{" + list + "}" : list);
}

std::string zeroing(StringRef name) {
  return fmt::format("\tmov.{} {}, 0;", name.starts_with("%p") ? "pred" : fmt::format("b{}", bitsOf(name)), name.str());
}

std::optional<std::string> replacementOf(StringRef line) {
  if (StringRef comment = line.trim(); comment.consume_front("// implicit-def: ")) return zeroing(comment);
  const auto [opcode, operands] = getToken(line.split(';').first);
  const auto [first, second] = operands.trim().split(", ");
  if (opcode.starts_with("st.")) return maskedStore(opcode, first, second);
  if (opcode == "neg.s16") return fmt::format("\tmul.lo.s16 {}, {}, -1;", first.str(), second.str());
  if (opcode == "abs.s16")
    return fmt::format("\t{{ .reg .b32 wide; cvt.s32.s16 wide, {}; abs.s32 wide, wide; cvt.u16.u32 {}, wide; }}",
                       second.str(), first.str());
  return std::nullopt;
}

} // namespace

std::string avoidDriverBugs(const std::string& ptx) {
  std::string result;
  for (const StringRef line : split(ptx, '\n')) result += replacementOf(line).value_or(line.str()) + '\n';
  return result;
}

} // namespace metalloid::cuda
