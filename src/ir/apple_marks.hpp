// The marks that begin and end Apple's libraries. A container may stand between them, for programs that look for them.
#pragma once

#include <string_view>

namespace metalloid::ir {

inline constexpr std::string_view applesStart = "MTLB", applesEnd = "ENDT";

} // namespace metalloid::ir
