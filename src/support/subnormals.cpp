#include "support/subnormals.hpp"

#include "support/error.hpp"

#include <llvm/ADT/StringRef.h>

namespace metalloid {

bool flushesSubnormals() {
  static const bool flushes = [] {
    const llvm::StringRef setting = std::getenv("METALLOID_SUBNORMALS");
    if (!setting.empty() && setting != "flush" && setting != "keep")
      complain(fmt::format("METALLOID_SUBNORMALS is '{}', not flush or keep: taking it as flush", setting.str()));
    return setting != "keep";
  }();
  return flushes;
}

} // namespace metalloid
