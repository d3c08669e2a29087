// PNG files, as arrays of bytes in rows, columns and channels.
#pragma once

#include "npy.hpp"

namespace metalloid::command {

bool isPngName(std::string_view path);
bool isPng(std::string_view contents);

// Any PNG gives red, green, blue and alpha, of 8 bits each. Throws a std::invalid_argument for a damaged one.
NpyArray parsePng(std::string_view contents);

// Throws a std::invalid_argument unless an array like this one can be a PNG.
void requirePngForm(const NpyArray& array);
std::string pngOf(const NpyArray& form, const void* pixels);

} // namespace metalloid::command
