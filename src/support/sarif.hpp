// Diagnostics in SARIF 2.1.0, the form in which a CI service shows them at their lines. They come as the text that a
// compiler prints: lines of "file:line:column: severity: message", among others that are passed over.
#pragma once

#include <string>
#include <string_view>

namespace metalloid {

// A whole log. `rule` names the findings that have no [-Wgroup] of their own.
std::string sarifOf(std::string_view diagnostics, std::string_view rule);

// Adds them to the log that METALLOID_SARIF names, if it names one, which other processes may be adding to as well.
// Safe to call from any thread. A failure is a line on standard error.
void recordSarif(std::string_view diagnostics, std::string_view rule);

} // namespace metalloid
