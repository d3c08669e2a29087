// Text as bytes. An encoding is the value of an NSStringEncoding.
#pragma once

#include "foundation/text/text.hpp"

#include <optional>

namespace metalloid::runtime {

// Nothing for bytes that are not valid, or an unknown encoding. A byte-order mark is dropped.
std::optional<Text> decode(std::string_view bytes, size_t encoding);

// Nothing if the encoding lacks a character and `isLossy` is false.
std::optional<std::string> encode(TextView text, size_t encoding, bool isLossy = false);

// The same, without the byte-order mark that starts UTF-16 and UTF-32.
std::optional<std::string> encodeWithoutMark(TextView text, size_t encoding);

// The encoding that a byte-order mark names, or else UTF-8.
size_t guessEncoding(std::string_view bytes);

} // namespace metalloid::runtime
