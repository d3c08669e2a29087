#pragma once

#include <string>
#include <string_view>

namespace metalloid::frontend {

// Puts Clang's printed diagnostics into Metal's words. The lines that quote the source stay as they are.
std::string inMetalsWords(std::string_view diagnostics);

} // namespace metalloid::frontend
