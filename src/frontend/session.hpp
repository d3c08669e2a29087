// One run of Clang over one source.
#pragma once

#include "frontend/compile.hpp"
#include "frontend/dialect.hpp"
#include "frontend/growth.hpp"
#include "frontend/portability/portability.hpp"
#include "frontend/rewrite.hpp"
#include "ir/container.hpp"

#include <clang/AST/ASTConsumer.h>
#include <clang/Frontend/CompilerInstance.h>
#include <clang/Frontend/FrontendAction.h>

namespace metalloid::frontend {

enum class StandardLibrary { Precompiled, AsText };

class Session {
public:
  using MakeConsumer = std::function<std::unique_ptr<clang::ASTConsumer>(clang::CompilerInstance&)>;

  // `bundle` and `source` must outlive the session.
  Session(std::string_view bundle, StandardLibrary library, const std::string& source, const std::string& name,
          const Options& options);
  ~Session();

  // The one that lives on this thread, if any.
  static Session* current();

  clang::CompilerInstance& clang() { return *clang_; }

  // Opens the source. What is parsed goes to the consumer that `makeConsumer` returns.
  void open(const MakeConsumer& makeConsumer);
  void parse(clang::TranslationUnitKind kind, Dialect dialect = {});
  const TokenFacts& facts() const { return facts_; }
  const Dialect& dialect() const { return dialect_; }
  GrowthLimits& growth() { return growth_; }
  Portability& portability() { return portability_; }

  // Throws an Error with all the diagnostics so far, if an error is among them.
  void requireNoErrors();
  // The warnings, and the files that were included.
  Compiled result();
  std::vector<ir::SourceFile> userSources() const { return sources_; }

private:
  std::string messages() const;

  std::string diagnostics_;
  llvm::raw_string_ostream diagnosticStream_{diagnostics_};
  std::string includeTree_;
  TokenFacts facts_;
  Dialect dialect_;
  GrowthLimits growth_;
  Portability portability_;
  std::vector<FileLookup> lookups_;
  std::vector<ir::SourceFile> sources_; // the main file first
  std::unique_ptr<clang::CompilerInstance> clang_;
  std::unique_ptr<clang::FrontendAction> action_;
};

} // namespace metalloid::frontend
