#pragma once

#include "frontend/compile.hpp"

namespace metalloid::runtime {

// As frontend::compile, with only the library, the warnings and the lookups. A result is kept on disk, and used again
// while each of its lookups has the same answer.
frontend::Compiled compileCached(const std::string& source, const std::string& name, frontend::Options options);

} // namespace metalloid::runtime
