// The group -Wportability: what Metalloid compiles and Apple's compiler refuses.
#pragma once

#include "frontend/compile.hpp"
#include "frontend/rewrite.hpp"

#include <clang/AST/Decl.h>

#include <set>

namespace clang {
class Sema;
class Token;
} // namespace clang

namespace metalloid::frontend {

// Findings wait until the source has been read, so that as errors they do not hide one another.
class Portability {
public:
  enum class Severity { Ignored, Warning, Error };

  explicit Portability(const Options& options);

  // Comes before any token is read.
  void watch(clang::Preprocessor& preprocessor);

  bool isOn() const { return severity_ != Severity::Ignored; }
  bool isOlderThan(unsigned version) const { return version_ < version; }
  bool includesLibrary() const { return includesLibrary_; }
  bool isStandard(clang::SourceLocation where) const;
  bool isStandard(const clang::Decl& declaration) const { return isStandard(declaration.getLocation()); }

  // Only the first finding at a place in the text counts, however many instances and expansions it has.
  void report(clang::SourceLocation where, std::string message);
  // `version` is the first that has `feature`.
  void require(unsigned version, clang::SourceLocation where, std::string_view feature);

  // Hands the findings to Clang, in the order of the source.
  void publish();
  bool hasRefused() const { return hasRefused_; }

  // For a finding that Clang does not print: its line, after `place`. Throws that as an Error if it is one.
  std::string lineFor(std::string_view place, std::string_view message) const;

private:
  std::string withGroup(std::string_view message) const;

  const Severity severity_;
  const unsigned version_;
  clang::DiagnosticsEngine* engine_ = nullptr;
  bool includesLibrary_ = false, hasRefused_ = false;
  std::set<clang::SourceLocation> reported_;
  std::vector<std::pair<clang::SourceLocation, std::string>> findings_;
};

// The three stages at which rules apply: to the tokens as they were written, to the parts of a vector before they are
// converted, and to the whole program.
void checkPortability(Portability& group, llvm::ArrayRef<clang::Token> tokens);
void checkPortability(Portability& group, clang::Sema& sema, clang::QualType vector, const clang::Expr& part,
                      bool isInBraces);
void checkPortability(Portability& group, llvm::ArrayRef<clang::Decl*> declarations, const ThreadSigils& sigils);

} // namespace metalloid::frontend
