#include "frontend/rewrite.hpp"

#include "frontend/attributes.hpp"
#include "frontend/diagnose.hpp"
#include "frontend/dialect.hpp"
#include "frontend/interrupt.hpp"
#include "frontend/limits.hpp"
#include "frontend/portability/portability.hpp"
#include "frontend/textures.hpp"
#include "frontend/unsupported.hpp"

#include <clang/Lex/Preprocessor.h>
#include <llvm/ADT/StringSwitch.h>

namespace metalloid::frontend {
namespace {

using namespace clang;
using Tokens = std::vector<Token>;

Token punctuation(tok::TokenKind kind, SourceLocation where) {
  Token token;
  token.startToken();
  token.setKind(kind);
  token.setLocation(where);
  return token;
}

Token word(Preprocessor& preprocessor, StringRef name, SourceLocation where) {
  IdentifierInfo* identifier = preprocessor.getIdentifierInfo(name);
  Token token = punctuation(identifier->getTokenID(), where);
  token.setIdentifierInfo(identifier);
  return token;
}

Token literal(Preprocessor& preprocessor, tok::TokenKind kind, StringRef text, SourceLocation where) {
  Token token = punctuation(kind, where);
  preprocessor.CreateString(text, token, where, where);
  return token;
}

void enter(Preprocessor& preprocessor, ArrayRef<Token> tokens, bool expandMacros) {
  auto owned = std::make_unique<Token[]>(tokens.size());
  llvm::copy(tokens, owned.get());
  preprocessor.EnterTokenStream(std::move(owned), tokens.size(), !expandMacros, /*IsReinject=*/!expandMacros);
}

// Turns `#pragma METAL fp ...` into Clang's pragma. The others, such as `internals`, have no effect here.
class MetalPragma : public PragmaHandler {
public:
  explicit MetalPragma(StringRef name) : PragmaHandler(name) {}

  void HandlePragma(Preprocessor& preprocessor, PragmaIntroducer, Token& first) override {
    const SourceLocation where = first.getLocation();
    std::string text;
    Token token;
    for (preprocessor.Lex(token); token.isNot(tok::eod); preprocessor.Lex(token))
      text += preprocessor.getSpelling(token);
    StringRef option = text;
    if (!option.consume_front("fp")) return;
    const StringRef settings =
        llvm::StringSwitch<StringRef>(option)
            .Case("math_mode(safe)", "reassociate(off) reciprocal(off) contract(on)")
            .Cases({"math_mode(relaxed)", "math_mode(fast)"}, "reassociate(on) reciprocal(on) contract(fast)")
            .Cases({"contract(off)", "contract(on)", "contract(fast)"}, option)
            .Default("");
    if (settings.empty())
      return diagnose(preprocessor.getDiagnostics(), where,
                      "expected math_mode(safe|relaxed|fast) or contract(off|on|fast) after '#pragma METAL fp'");
    enter(preprocessor,
          {word(preprocessor, "_Pragma", where), punctuation(tok::l_paren, where),
           literal(preprocessor, tok::string_literal, fmt::format("\"clang fp {}\"", settings.str()), where),
           punctuation(tok::r_paren, where)},
          /*expandMacros=*/true);
  }
};

Tokens readAll(Preprocessor& preprocessor) {
  for (const char* name : {"METAL", "metal"}) preprocessor.AddPragmaHandler(new MetalPragma(name));
  Tokens tokens;
  runInterruptibly([&] {
    do preprocessor.Lex(tokens.emplace_back());
    while (tokens.back().isNot(tok::eof));
  });
  return tokens;
}

// The spaces of graphics and ray tracing, with the feature of each.
StringRef featureOfSpace(StringRef name) {
  return llvm::StringSwitch<StringRef>(name)
      .Case("threadgroup_imageblock", "imageblocks")
      .Case("ray_data", "ray tracing features")
      .Case("object_data", "object and mesh functions")
      .Default("");
}

bool isSigil(const Token& token) { return token.isOneOf(tok::star, tok::amp, tok::ampamp); }

StringRef nameOf(const Token& token) { return token.is(tok::identifier) ? token.getIdentifierInfo()->getName() : ""; }

// A `thread` holds to the end of its statement, or of its parameter.
ThreadSigils threadSigilsIn(ArrayRef<Token> tokens) {
  ThreadSigils sigils;
  bool afterThread = false, afterSigil = false;
  int depth = 0; // of parentheses
  for (const auto [token, next] : llvm::zip(tokens, tokens.drop_front())) {
    depth += token.is(tok::l_paren) - token.is(tok::r_paren);
    const bool endsParameter =
        depth > 0 && afterSigil && token.is(tok::comma) && !isSigil(next) && next.isNot(tok::l_paren);
    if (nameOf(token) == "thread" || !featureOfSpace(nameOf(token)).empty()) {
      afterThread = true;
      afterSigil = false;
    } else if (afterThread && isSigil(token)) {
      sigils.insert(token.getLocation());
      afterSigil = true;
    } else if (endsParameter || token.isOneOf(tok::semi, tok::l_brace, tok::r_brace)) {
      afterThread = false;
    }
  }
  return sigils;
}

TokenFacts factsOf(ArrayRef<Token> tokens) {
  TokenFacts facts{threadSigilsIn(tokens)};
  for (const auto [token, next] : llvm::zip(tokens, tokens.drop_front())) {
    facts.namesInt8 |= nameOf(token) == "int8_t";
    facts.namesTensor |= nameOf(token) == "tensor";
    facts.namesTexture |= suggestsTextures(nameOf(token));
    facts.hasOptionalName |= isOptionalName(nameOf(token));
    facts.declaresInitializerList |= token.isOneOf(tok::kw_class, tok::kw_struct) && nameOf(next) == "initializer_list";
  }
  return facts;
}

class Rewriter {
public:
  Rewriter(Preprocessor& preprocessor, ArrayRef<Token> input) : preprocessor_(preprocessor), rest_(input) {
    IdentifierTable& identifiers = preprocessor.getIdentifierTable();
    identifiers.get("__global", tok::kw___global);
    identifiers.get("__local", tok::kw___local);
    identifiers.get("__constant", tok::kw___constant);
  }

  Tokens run() && {
    while (!rest_.empty()) {
      if (isAttributeStart())
        rewriteAttributes();
      else
        rewrite(take());
    }
    return std::move(output_);
  }

private:
  const Token& take() { return *std::exchange(rest_, rest_.drop_front()).begin(); }
  bool isAt(size_t ahead, tok::TokenKind kind) const { return ahead < rest_.size() && rest_[ahead].is(kind); }
  bool isAttributeStart() const { return isAt(0, tok::l_square) && isAt(1, tok::l_square); }

  StringRef nameAt(size_t ahead) const { return ahead < rest_.size() ? nameOf(rest_[ahead]) : ""; }

  // Whether a type can come next, as it does after `kernel` or `vertex`.
  bool isWordNext() const {
    return (!rest_[0].isAnnotation() && rest_[0].getIdentifierInfo()) || isAt(0, tok::coloncolon);
  }

  // Whether the tokens around a word that Metal reserves show that it was meant as a variable's name.
  bool isMisused(StringRef name) const {
    if (name == "kernel")
      return !isWordNext() && (!isAttributeStart() || (!output_.empty() && isSigil(output_.back())));
    return isSpace(name) && (isAt(0, tok::period) || (isAt(0, tok::l_square) && !isAttributeStart()) ||
                             (isAt(0, tok::equal) && !isAt(1, tok::kw_default) && !isAt(1, tok::kw_delete)));
  }

  void emit(std::initializer_list<tok::TokenKind> kinds, SourceLocation where) {
    for (tok::TokenKind kind : kinds) output_.push_back(punctuation(kind, where));
  }
  void emit(StringRef name, SourceLocation where) { output_.push_back(word(preprocessor_, name, where)); }

  void refuse(const Token& token, std::string_view message) {
    diagnose(preprocessor_.getDiagnostics(), token.getLocation(), "{}", message);
  }

  void rewrite(const Token& token) {
    switch (token.getKind()) {
    case tok::identifier: return rewriteWord(token);
    case tok::numeric_constant: return rewriteNumber(token);
    case tok::kw_delete:
      if (!output_.empty() && output_.back().is(tok::equal)) return output_.push_back(token);
      [[fallthrough]];
    case tok::kw___int128:
    case tok::kw_double:
    case tok::kw_goto:
    case tok::kw_virtual:
    case tok::kw_asm:
    case tok::kw_thread_local:
    case tok::kw_new:
      return refuse(token, fmt::format("'{}' is not supported in Metal", tok::getKeywordSpelling(token.getKind())));
    default: output_.push_back(token);
    }
  }

  void rewriteWord(const Token& token) {
    const StringRef name = token.getIdentifierInfo()->getName();
    const SourceLocation where = token.getLocation();
    if (isMisused(name)) {
      refuse(token, fmt::format("'{}' is a reserved word in Metal, and cannot be a name", name.str()));
    } else if (name == "device") {
      emit("__global", where);
    } else if (name == "threadgroup") {
      emit("__local", where);
    } else if (name == "constant") {
      emit("const", where);
      emit("__constant", where);
    } else if (name == "kernel") {
      annotate(kernelAttribute, {}, where);
    } else if ((name == "vertex" || name == "fragment") && isWordNext()) {
      markUnsupported(featureOfAttribute(name), where);
    } else if (!featureOfSpace(name).empty() && isWordNext()) {
      markUnsupported(featureOfSpace(name), where);
    } else if (name == "coherent" && isAt(0, tok::l_paren) && isScope(nameAt(1)) && isAt(2, tok::r_paren)) {
      rest_ = rest_.drop_front(3); // all device memory is coherent
    } else if (name != "thread" && !(name == "coherent" && nameAt(0) == "device")) {
      output_.push_back(token);
    }
  }

  static bool isSpace(StringRef name) {
    return name == "device" || name == "constant" || name == "threadgroup" || name == "thread";
  }
  static bool isScope(StringRef name) { return name == "device" || name == "threadgroup" || name == "system"; }

  // A literal without a suffix is a float. Clang's own option for that is forgotten when a template is instantiated.
  // One that ends in `ll` is a long, for the library has nothing for Clang's second type of 64 bits.
  void rewriteNumber(const Token& token) {
    SmallString<32> buffer;
    StringRef text = token.getLength() == 1 ? "" : preprocessor_.getSpelling(token, buffer);
    const bool isFloat = text.find_first_of(text.starts_with_insensitive("0x") ? ".pP" : ".eE") != StringRef::npos;
    const SourceLocation where = token.getLocation();
    const auto emitWith = [&](StringRef suffix) {
      output_.push_back(literal(preprocessor_, tok::numeric_constant, (text + suffix).str(), where));
    };
    if (!isFloat && text.consume_back_insensitive("llu")) {
      emitWith("lu");
    } else if (!isFloat && text.consume_back_insensitive("ll")) {
      emitWith("l");
    } else if (!isFloat) {
      output_.push_back(token);
    } else if (text.consume_back_insensitive("bf")) {
      emit({tok::l_paren, tok::l_paren}, where);
      emit("__bf16", where);
      emit({tok::r_paren}, where);
      emitWith("f");
      emit({tok::r_paren}, where);
    } else if (text.consume_back_insensitive("h") || text.consume_back_insensitive("f16")) {
      emitWith("f16");
    } else if (text.ends_with_insensitive("l")) {
      refuse(token, "'long double' is not supported in Metal");
    } else if (llvm::isAlpha(text.back())) {
      output_.push_back(token);
    } else {
      emitWith("f");
    }
  }

  // GNU's form is used because an explicit instantiation takes no other.
  void annotate(std::string_view name, ArrayRef<Token> operand, SourceLocation where) {
    // Only the standard form may stand before an array's bounds, and only GNU's after them.
    const bool isBeforeBounds = isAt(0, tok::l_square);
    if (isBeforeBounds) {
      emit({tok::l_square, tok::l_square}, where);
      emit("clang", where);
      emit({tok::coloncolon}, where);
    } else {
      emit("__attribute__", where);
      emit({tok::l_paren, tok::l_paren}, where);
    }
    emit("annotate", where);
    emit({tok::l_paren}, where);
    output_.push_back(literal(preprocessor_, tok::string_literal, fmt::format("\"{}\"", name), where));
    if (!operand.empty()) {
      emit({tok::comma}, where);
      // An annotation's operands must be constants, which a function constant is not; but its size is.
      if (name == functionConstantAttribute) emit("sizeof", where);
      // Without its parentheses, a list is several operands.
      if (name == requiredThreadsAttribute) operand = operand.drop_front().drop_back();
      for (const Token& token : operand) rewrite(token);
    }
    const tok::TokenKind closing = isBeforeBounds ? tok::r_square : tok::r_paren;
    emit({tok::r_paren, closing, closing}, where);
  }

  void markUnsupported(std::string_view feature, SourceLocation where) {
    annotate(fmt::format("{}{}", unsupportedPrefix, feature), {}, where);
  }

  // The tokens up to the next comma or bracket that ends one attribute.
  ArrayRef<Token> takeAttribute() {
    size_t length = 0;
    for (int depth = 0; !isAt(length, tok::eof); ++length) {
      const Token& token = rest_[length];
      if (depth == 0 && token.isOneOf(tok::comma, tok::r_square, tok::semi)) break;
      depth += token.is(tok::l_paren) - token.is(tok::r_paren);
    }
    return std::exchange(rest_, rest_.drop_front(length)).take_front(length);
  }

  std::vector<ArrayRef<Token>> takeAttributeLists() {
    std::vector<ArrayRef<Token>> attributes;
    while (isAttributeStart()) {
      take();
      do {
        take();
        if (const ArrayRef<Token> attribute = takeAttribute(); !attribute.empty()) attributes.push_back(attribute);
      } while (isAt(0, tok::comma));
      if (isAt(0, tok::r_square) && isAt(1, tok::r_square))
        rest_ = rest_.drop_front(2);
      else
        refuse(rest_.front(), "expected ']]' at the end of the attributes");
    }
    return attributes;
  }

  static std::string_view attributeName(ArrayRef<Token> attribute) {
    const bool isScoped = attribute.size() > 1 && attribute[1].is(tok::coloncolon);
    return isScoped ? "" : nameOf(attribute[0]);
  }

  void rewriteAttributes() {
    const std::vector<ArrayRef<Token>> attributes = takeAttributeLists();
    // After a declarator, Clang wants the standard form before GNU's.
    for (const ArrayRef<Token> attribute : attributes) {
      if (classifyAttribute(attributeName(attribute)) != AttributeKind::Foreign) continue;
      emit({tok::l_square, tok::l_square}, attribute.front().getLocation());
      llvm::append_range(output_, attribute);
      emit({tok::r_square, tok::r_square}, attribute.back().getLocation());
    }
    for (const ArrayRef<Token> attribute : attributes) {
      const std::string_view name = attributeName(attribute);
      const AttributeKind kind = classifyAttribute(name);
      const ArrayRef<Token> operand = attribute.drop_front();
      if (kind == AttributeKind::Unsupported)
        markUnsupported(featureOfAttribute(name), attribute[0].getLocation());
      else if (kind == AttributeKind::Flag && !operand.empty())
        refuse(operand[0], fmt::format("[[{}]] takes no argument", name));
      else if (kind == AttributeKind::Valued && (operand.size() < 3 || operand[0].isNot(tok::l_paren)))
        refuse(attribute[0], fmt::format("[[{}]] takes {}", name,
                                         name == requiredThreadsAttribute ? "a size for each axis" : "one argument"));
      else if (kind == AttributeKind::Flag || kind == AttributeKind::Valued)
        annotate(name, operand, attribute[0].getLocation());
    }
  }

  Preprocessor& preprocessor_;
  ArrayRef<Token> rest_; // ends with the end of the file
  Tokens output_;
};

} // namespace

TokenFacts rewriteToCpp(Preprocessor& preprocessor, Portability& portability) {
  const Tokens input = readAll(preprocessor);
  preprocessor.setTokenWatcher(nullptr);
  if (!isShallowEnough(input, preprocessor.getDiagnostics())) return {};
  checkPortability(portability, input);
  Tokens output = Rewriter(preprocessor, input).run();
  // The parser looks a few tokens ahead, even at the end.
  output.insert(output.end(), 8, input.back());
  enter(preprocessor, output, /*expandMacros=*/false);
  return factsOf(input);
}

} // namespace metalloid::frontend
