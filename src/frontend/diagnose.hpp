#pragma once

#include <clang/Basic/Diagnostic.h>
#include <fmt/format.h>

namespace metalloid::frontend {

// Reports a mistake in the user's source, as Clang reports its own.
template <class... Values>
void diagnose(clang::DiagnosticsEngine& engine, clang::SourceLocation where, fmt::format_string<Values...> message,
              Values&&... values) {
  engine.Report(where, engine.getCustomDiagID(clang::DiagnosticsEngine::Error, "%0"))
      << fmt::format(message, std::forward<Values>(values)...);
}

} // namespace metalloid::frontend
