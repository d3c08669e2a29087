// Words that Metal lacks, or has only from some version on, and that leave no trace in the syntax tree.
#include "frontend/portability/portability.hpp"

#include <clang/Lex/Token.h>
#include <fmt/format.h>
#include <llvm/ADT/StringSwitch.h>

namespace metalloid::frontend {
namespace {

using namespace clang;

StringRef nameOf(const Token& token) { return token.is(tok::identifier) ? token.getIdentifierInfo()->getName() : ""; }

unsigned versionOfAttribute(StringRef name) {
  return llvm::StringSwitch<unsigned>(name)
      .Cases({"function_constant", "grid_origin", "grid_size"}, 120)
      .Cases({"id", "dispatch_threads_per_threadgroup"}, 200)
      .EndsWith("_simdgroup", 200)
      .EndsWith("_quadgroup", 200)
      .EndsWith("groups_per_threadgroup", 200)
      .EndsWith("group_index_in_threadgroup", 200)
      .Case("max_total_threads_per_threadgroup", 210)
      .Case("host_name", 220)
      .Cases({"kernel", "vertex", "fragment", "visible", "function_groups"}, 230)
      .Case("stitchable", 240)
      .Cases({"required_threads_per_threadgroup", "user_annotation"}, 400)
      .Default(0);
}

// `tokens` start inside the brackets.
void checkAttributes(Portability& group, ArrayRef<Token> tokens) {
  int depth = 0;
  for (const Token& token : tokens) {
    depth += token.is(tok::l_paren) - token.is(tok::r_paren);
    if (token.isOneOf(tok::r_square, tok::semi)) return;
    if (const unsigned version = versionOfAttribute(nameOf(token)); depth == 0 && group.isOlderThan(version))
      group.require(version, token.getLocation(), fmt::format("[[{}]]", nameOf(token).str()));
  }
}

// `tokens` start with the first `long` of a type.
bool isLongLong(ArrayRef<Token> tokens) {
  const auto isBetween = [](const Token& token) {
    return token.isOneOf(tok::kw_int, tok::kw_unsigned, tok::kw_signed, tok::kw_const);
  };
  return tokens.drop_front().drop_while(isBetween).front().is(tok::kw_long);
}

} // namespace

void checkPortability(Portability& group, ArrayRef<Token> tokens) {
  for (; tokens.size() > 2; tokens = tokens.drop_front()) {
    const Token &token = tokens[0], &next = tokens[1];
    const SourceLocation where = token.getLocation();
    if (token.is(tok::kw_long) && isLongLong(tokens))
      group.report(where, "Metal has no 'long long'; write 'long' or 'ulong', which have 64 bits");
    else if (token.is(tok::l_square) && next.is(tok::l_square))
      checkAttributes(group, tokens.drop_front(2));
    else if (nameOf(token) == "coherent" && nameOf(tokens[next.is(tok::l_paren) ? 2 : 1]) == "device")
      group.require(320, where, "'coherent'");
    else if (token.is(tok::numeric_constant) && token.getLiteralData() && group.isOlderThan(310))
      if (const StringRef text(token.getLiteralData(), token.getLength());
          text.ends_with_insensitive("bf") && !text.starts_with_insensitive("0x"))
        group.require(310, where, "a bfloat literal");
  }
}

} // namespace metalloid::frontend
