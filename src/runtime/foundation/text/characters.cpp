#include "foundation/text/characters.hpp"

#include <algorithm>
#include <cstdlib>
#include <cwctype>

namespace metalloid::runtime {
namespace {

// Moves past the next character if it is one of these.
bool accept(TextView text, size_t& index, std::u16string_view wanted) {
  const bool found = index < text.length() && wanted.find(text[index]) != std::u16string_view::npos;
  index += found;
  return found;
}

bool acceptDigits(TextView text, size_t& index) {
  const size_t first = index;
  while (index < text.length() && isDigit(text[index])) ++index;
  return index > first;
}

int digitAt(TextView text, size_t index) {
  const char32_t digit = index < text.length() ? lowerCase(text[index]) : 0;
  return isDigit(digit) ? int(digit - '0') : digit >= 'a' && digit <= 'f' ? int(digit - 'a' + 10) : 16;
}

} // namespace

locale_t plainLocale() {
  static const locale_t locale = [] {
    const locale_t unicode = newlocale(LC_CTYPE_MASK, "C.UTF-8", nullptr);
    return unicode ? unicode : newlocale(LC_ALL_MASK, "C", nullptr);
  }();
  return locale;
}

char32_t upperCase(char32_t point) { return towupper_l(point, plainLocale()); }
char32_t lowerCase(char32_t point) { return towlower_l(point, plainLocale()); }

// The C library leaves out the spaces that do not break.
bool isBlank(char32_t point) {
  return iswblank_l(point, plainLocale()) || point == 0xA0 || point == 0x2007 || point == 0x202F;
}

bool isNewline(char32_t point) {
  return (point >= '\n' && point <= '\r') || point == 0x85 || point == 0x2028 || point == 0x2029;
}

std::optional<double> scanDouble(TextView text, size_t& index) {
  size_t end = index;
  accept(text, end, u"+-");
  bool hasDigits = acceptDigits(text, end);
  if (accept(text, end, u".")) hasDigits |= acceptDigits(text, end);
  if (!hasDigits) return std::nullopt;
  if (size_t exponent = end; accept(text, exponent, u"eE")) {
    accept(text, exponent, u"+-");
    if (acceptDigits(text, exponent)) end = exponent;
  }
  const std::string numeral(Text(text, index, end - index).view().utf8);
  index = end;
  return strtod_l(numeral.c_str(), nullptr, plainLocale());
}

std::optional<__int128> scanWideInteger(TextView text, size_t& index, int base) {
  size_t end = index;
  const bool isNegative = base == 10 && accept(text, end, u"+-") && text[index] == '-';
  if (size_t digits = end;
      base == 16 && accept(text, digits, u"0") && accept(text, digits, u"xX") && digitAt(text, digits) < base)
    end = digits;
  if (digitAt(text, end) >= base) return std::nullopt;
  __int128 value = 0;
  for (; digitAt(text, end) < base; ++end) value = std::min(value * base + digitAt(text, end), __int128(1) << 64);
  index = end;
  return isNegative ? -value : value;
}

} // namespace metalloid::runtime
