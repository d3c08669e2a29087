#include "frontend/portability/portability.hpp"

#include "support/error.hpp"

#include <clang/Lex/Preprocessor.h>

namespace metalloid::frontend {
namespace {

using namespace clang;
using Severity = Portability::Severity;

// The last word counts. Plain -Werror has none, since programs that an earlier release built with it must still build.
Severity severityIn(const std::vector<std::string>& flags) {
  bool isOn = true, isError = false;
  for (const std::string& flag : flags) {
    if (flag == "-Wportability" || flag == "-Werror=portability") isOn = true;
    if (flag == "-Wno-portability" || flag == "-Wno-everything") isOn = false;
    if (flag.ends_with("error=portability")) isError = flag == "-Werror=portability";
  }
  if (isOn && isError) return Severity::Error;
  return isOn && !llvm::is_contained(flags, "-w") ? Severity::Warning : Severity::Ignored;
}

std::string nameOf(unsigned version) { return fmt::format("{}.{}", version / 100, version / 10 % 10); }

class LibraryInclusions : public PPCallbacks {
public:
  explicit LibraryInclusions(bool& found) : found_(found) {}

  void InclusionDirective(SourceLocation, const Token&, StringRef, bool, CharSourceRange, OptionalFileEntryRef,
                          StringRef, StringRef, const Module*, bool, SrcMgr::CharacteristicKind kind) override {
    found_ |= SrcMgr::isSystem(kind);
  }

private:
  bool& found_;
};

} // namespace

Portability::Portability(const Options& options)
    : severity_(severityIn(options.warningFlags)), version_(options.languageVersion) {}

void Portability::watch(Preprocessor& preprocessor) {
  engine_ = &preprocessor.getDiagnostics();
  preprocessor.addPPCallbacks(std::make_unique<LibraryInclusions>(includesLibrary_));
}

bool Portability::isStandard(SourceLocation where) const {
  return where.isInvalid() || engine_->getSourceManager().isInSystemHeader(where);
}

void Portability::report(SourceLocation where, std::string message) {
  if (isOn() && !isStandard(where) && reported_.insert(engine_->getSourceManager().getSpellingLoc(where)).second)
    findings_.emplace_back(where, std::move(message));
}

void Portability::require(unsigned version, SourceLocation where, std::string_view feature) {
  if (isOlderThan(version))
    report(where, fmt::format("{} needs language version {}, and this is {}; raise it, or test __METAL_VERSION__ >= {}",
                              feature, nameOf(version), nameOf(version_), version));
}

void Portability::publish() {
  llvm::sort(findings_, [&](const auto& a, const auto& b) {
    return engine_->getSourceManager().isBeforeInTranslationUnit(a.first, b.first);
  });
  hasRefused_ = severity_ == Severity::Error && !findings_.empty();
  const unsigned id =
      engine_->getCustomDiagID(hasRefused_ ? DiagnosticsEngine::Error : DiagnosticsEngine::Warning, "%0");
  for (const auto& [where, message] : findings_) engine_->Report(where, id) << withGroup(message);
}

std::string Portability::lineFor(std::string_view place, std::string_view message) const {
  if (severity_ == Severity::Error) fail("{}error: {}\n", place, withGroup(message));
  return isOn() ? fmt::format("{}warning: {}\n", place, withGroup(message)) : "";
}

std::string Portability::withGroup(std::string_view message) const {
  return fmt::format("{} [{}-Wportability]", message, severity_ == Severity::Error ? "-Werror," : "");
}

} // namespace metalloid::frontend
