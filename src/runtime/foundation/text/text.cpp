#include "foundation/text/text.hpp"

#include <llvm/Support/ConvertUTF.h>

namespace metalloid::runtime {
namespace {

bool isHighSurrogate(char32_t unit) { return unit >> 10 == 0xD800 >> 10; }
bool isLowSurrogate(char32_t unit) { return unit >> 10 == 0xDC00 >> 10; }
char32_t joined(char32_t high, char32_t low) { return 0x10000 + ((high & 0x3FF) << 10 | (low & 0x3FF)); }

bool isAscii(const auto& units) {
  char32_t bits = 0;
  for (const char32_t unit : units) bits |= unit;
  return bits < 0x80;
}

void appendPoint(std::u16string& units, char32_t point) {
  if (point > 0xFFFF)
    units += {char16_t(0xD7C0 + (point >> 10)), char16_t(0xDC00 | (point & 0x3FF))};
  else
    units += char16_t(point);
}

std::u16string unitsOf(TextView text) {
  return text.isAscii() ? std::u16string(text.utf8.begin(), text.utf8.end()) : std::u16string(text.utf16);
}

} // namespace

char32_t TextView::nextPoint(size_t& index) const {
  const char32_t unit = (*this)[index++];
  return isHighSurrogate(unit) && index < length() && isLowSurrogate(utf16[index]) ? joined(unit, utf16[index++])
                                                                                   : unit;
}

char32_t TextView::previousPoint(size_t& index) const {
  const char32_t unit = (*this)[--index];
  return isLowSurrogate(unit) && index > 0 && isHighSurrogate(utf16[index - 1]) ? joined(utf16[--index], unit) : unit;
}

Text::Text(std::string_view utf8) : utf8_(utf8) {
  if (isAscii(utf8)) return;
  const auto* next = reinterpret_cast<const llvm::UTF8*>(utf8.data());
  for (const llvm::UTF8* end = next + utf8.size(); next < end;) {
    llvm::UTF32 point = 0;
    if (llvm::convertUTF8Sequence(&next, end, &point, llvm::strictConversion) != llvm::conversionOK) {
      point = U'\uFFFD';
      ++next;
    }
    appendPoint(utf16_, point);
  }
}

Text::Text(std::u16string_view utf16) {
  if (isAscii(utf16)) {
    utf8_.assign(utf16.begin(), utf16.end());
    return;
  }
  utf16_ = utf16;
  for (size_t index = 0; index < utf16.size();) {
    const char32_t point = view().nextPoint(index);
    char bytes[UNI_MAX_UTF8_BYTES_PER_CODE_POINT];
    char* end = bytes;
    if (!llvm::ConvertCodePointToUTF8(point, end)) llvm::ConvertCodePointToUTF8(U'\uFFFD', end);
    utf8_.append(bytes, end);
  }
}

Text::Text(const std::u32string& points) {
  std::u16string units;
  for (const char32_t point : points) appendPoint(units, point);
  *this = Text(units);
}

Text::Text(TextView text, size_t location, size_t length)
    : Text(text.isAscii() ? Text(TextView{text.utf8.substr(location, length)})
                          : Text(text.utf16.substr(location, length))) {}

Text& Text::append(TextView tail) {
  if (!utf16_.empty() && isHighSurrogate(utf16_.back())) {
    // The tail may complete the pair, whose first half is the three bytes of U+FFFD so far.
    const Text rest(utf16_.back() + unitsOf(tail));
    utf16_.replace(utf16_.size() - 1, 1, rest.utf16_);
    utf8_.replace(utf8_.size() - 3, 3, rest.utf8_);
    return *this;
  }
  if (!utf16_.empty())
    utf16_ += unitsOf(tail);
  else if (!tail.isAscii())
    utf16_ = unitsOf(view()).append(tail.utf16);
  utf8_ += tail.utf8;
  return *this;
}

Text& Text::replace(size_t location, size_t length, TextView replacement) {
  if (location == view().length()) return append(replacement);
  if (utf16_.empty() && replacement.isAscii())
    utf8_.replace(location, length, replacement.utf8);
  else
    *this = Text(unitsOf(view()).replace(location, length, unitsOf(replacement)));
  return *this;
}

} // namespace metalloid::runtime
