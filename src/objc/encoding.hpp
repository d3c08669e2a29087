// Reads the type encodings that @encode writes.
#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace metalloid::objc {

struct Type {
  struct Scalar {
    char code;
    size_t offset, size;
  };

  // Its first character after the qualifiers.
  char code() const;
  bool isBlock() const { return encoding.find("@?") == encoding.find(code()); }

  std::string encoding;
  size_t size = 0, alignment = 1;
  std::vector<Scalar> scalars; // Of an array, only the first few: what is larger does not travel in registers.
};

// A method's result, and then its arguments.
using Signature = std::vector<Type>;

// Throws an Error if the text is malformed.
Signature parseSignature(std::string_view text);

} // namespace metalloid::objc
