#pragma once

#include <initializer_list>
#include <string>
#include <string_view>

namespace metalloid {

// A 128-bit hash of the parts and of where each ends, as 32 hexadecimal digits.
std::string digest(std::initializer_list<std::string_view> parts);

} // namespace metalloid
