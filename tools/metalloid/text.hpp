#pragma once

#include <string>

namespace metalloid::command {

// As "381.5 MiB".
std::string bytesAsText(double bytes);

inline const char* yesOrNo(bool value) { return value ? "yes" : "no"; }

} // namespace metalloid::command
