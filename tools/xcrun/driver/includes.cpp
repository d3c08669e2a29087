#include "driver/includes.hpp"

#include <llvm/ADT/StringExtras.h>

namespace metalloid::sdk {

std::vector<Include> includesOf(std::string_view source) {
  std::vector<Include> includes;
  int conditions = 0;
  bool isInComment = false;
  for (llvm::StringRef line : llvm::split(source, '\n')) {
    const bool startsInComment = isInComment;
    const size_t opening = line.split("//").first.rfind("/*"), closing = line.rfind("*/");
    if (opening != line.npos || closing != line.npos)
      isInComment = closing == line.npos || (opening != line.npos && opening > closing);
    if (startsInComment) continue;

    line = line.ltrim();
    if (line.consume_front("@import ")) {
      const std::string module = line.ltrim().take_while(llvm::isAlnum).str();
      includes.push_back({module + '/' += module + ".h", false, conditions > 0});
    }
    if (!line.consume_front("#")) continue;
    const llvm::StringRef directive = line.ltrim().take_while(llvm::isAlpha);
    conditions += int(directive.starts_with("if")) - int(directive == "endif");
    const llvm::StringRef operand = line.ltrim().drop_front(directive.size()).ltrim();
    if ((directive == "include" || directive == "import") && !operand.empty())
      includes.push_back({operand.slice(1, operand.find_first_of("\">", 1)).str(), operand[0] != '<', conditions > 0});
  }
  return includes;
}

bool mayReachCxxLibrary(const Include& include) {
  const llvm::StringRef name = include.name;
  if (include.isQuoted) return true;
  if (name.ends_with(".h")) return name.contains('/') && !name.starts_with("sys/");
  return !name.starts_with('c') || llvm::is_contained({"chrono", "cmath", "complex", "condition_variable"}, name);
}

} // namespace metalloid::sdk
