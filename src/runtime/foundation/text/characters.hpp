// What a character is, and which numbers a run of them spells, whatever locale the program has set.
#pragma once

#include "foundation/text/text.hpp"

#include <clocale>
#include <limits>
#include <optional>

namespace metalloid::runtime {

// Unicode's classes of characters, with C's numbers and English dates.
locale_t plainLocale();

// Gives the thread that locale until the end of the scope.
class InPlainLocale {
public:
  InPlainLocale() = default;
  InPlainLocale(const InPlainLocale&) = delete;
  ~InPlainLocale() { uselocale(before_); }

private:
  locale_t before_ = uselocale(plainLocale());
};

char32_t upperCase(char32_t point);
char32_t lowerCase(char32_t point);
bool isBlank(char32_t point);
bool isNewline(char32_t point);
inline bool isSpace(char32_t point) { return isBlank(point) || isNewline(point); }
inline bool isDigit(char32_t point) { return point >= '0' && point <= '9'; }

// Each reads a number at `index` and moves past it, or gives nothing and stays. One that is too large saturates.
std::optional<double> scanDouble(TextView text, size_t& index);
std::optional<__int128> scanWideInteger(TextView text, size_t& index, int base);

template <class T> std::optional<T> scanInteger(TextView text, size_t& index, int base = 10) {
  const std::optional<__int128> value = scanWideInteger(text, index, base);
  if (!value) return std::nullopt;
  constexpr T lowest = std::numeric_limits<T>::min(), highest = std::numeric_limits<T>::max();
  return *value < lowest ? lowest : *value > highest ? highest : T(*value);
}

} // namespace metalloid::runtime
