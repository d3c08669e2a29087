// What a source may not exceed. docs/toolchain.md lists these.
#pragma once

#include <cstddef>

namespace metalloid::frontend::limits {

constexpr size_t fileBytes = 64 << 20;
constexpr size_t tokens = 8'000'000; // counted at every level of macro expansion
constexpr size_t nesting = 1024;     // of brackets of all kinds
constexpr size_t expressionTokens = 16'384;
constexpr size_t instantiations = 400'000;

} // namespace metalloid::frontend::limits
