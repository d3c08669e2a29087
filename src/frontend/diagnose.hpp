// Reports on the user's source, in the form of Clang's own.
#pragma once

#include <clang/Basic/Diagnostic.h>
#include <clang/Basic/SourceManager.h>
#include <fmt/format.h>

namespace metalloid::frontend {

template <class... Values>
void diagnose(clang::DiagnosticsEngine& engine, clang::SourceLocation where, fmt::format_string<Values...> message,
              Values&&... values) {
  engine.Report(where, engine.getCustomDiagID(clang::DiagnosticsEngine::Error, "%0"))
      << fmt::format(message, std::forward<Values>(values)...);
}

// -Werror leaves this a warning, so that a build which passes with Apple's compiler goes on.
inline void warn(clang::DiagnosticsEngine& engine, clang::SourceLocation where, const std::string& message) {
  if (engine.getIgnoreAllWarnings()) return;
  engine.Report(where, engine.getCustomDiagID(clang::DiagnosticsEngine::Warning, "%0")) << message;
}

// As "file:line:column", for a message that does not go through Clang.
inline std::string placeOf(clang::SourceLocation where, const clang::SourceManager& manager) {
  return manager.getExpansionLoc(where).printToString(manager);
}

} // namespace metalloid::frontend
