// The contents of a string. Programs read it as UTF-8 and index it as UTF-16, so it is kept in both, unless it is
// ASCII.
#pragma once

#include <string>
#include <string_view>

namespace metalloid::runtime {

struct TextView {
  bool isAscii() const { return utf16.empty(); }
  size_t length() const { return isAscii() ? utf8.size() : utf16.size(); }
  char16_t operator[](size_t index) const { return isAscii() ? char16_t(utf8[index]) : utf16[index]; }

  // The code point that starts at `index`, which moves past it. Half of a surrogate pair stands for itself.
  char32_t nextPoint(size_t& index) const;
  char32_t previousPoint(size_t& index) const;

  bool operator==(const TextView& other) const {
    return utf8 == other.utf8 && (isAscii() || other.isAscii() || utf16 == other.utf16);
  }

  std::string_view utf8 = ""; // NOLINT(readability-redundant-string-init): a zero must follow it
  std::u16string_view utf16;
};

// What is not valid in the form that it came in is U+FFFD in the other.
class Text {
public:
  Text() = default;
  explicit Text(std::string_view utf8);
  explicit Text(std::u16string_view utf16);
  explicit Text(const std::u32string& points);
  explicit Text(TextView text) : utf8_(text.utf8), utf16_(text.utf16) {}
  Text(TextView text, size_t location, size_t length);

  TextView view() const { return {utf8_, utf16_}; }

  Text& append(TextView tail);
  Text& append(const Text& tail) { return append(tail.view()); }
  Text& replace(size_t location, size_t length, TextView replacement);

private:
  std::string utf8_;
  std::u16string utf16_;
};

} // namespace metalloid::runtime
