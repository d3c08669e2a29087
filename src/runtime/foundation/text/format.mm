#include "foundation/text/format.hpp"

#include "foundation/text/characters.hpp"

#include <map>

namespace metalloid::runtime {
namespace {

enum class Kind { Int, Long, Double, LongDouble, Pointer };

struct Argument {
  Kind kind = Kind::Long;
  long integer = 0;
  long double real = 0;
  void* pointer = nullptr;
};

// A width or a precision, which is written out or is the argument at `position`.
struct Amount {
  int value = -1;
  size_t position = 0;
};

struct Conversion {
  size_t start = 0, end = 0; // in the format
  std::string flags, size;
  Amount width, precision;
  char16_t letter = 0;
  size_t position = 0;
};

bool isOneOf(char16_t unit, std::u16string_view letters) { return letters.find(unit) != std::u16string_view::npos; }

// Conversions may name their arguments in any order, so all are parsed before any argument is read.
class Format {
public:
  explicit Format(TextView text) : text_(text) {
    while (at_ < text.length())
      if (accept('%'))
        conversions_.push_back(parseConversion());
      else
        ++at_;
  }

  void read(va_list list) {
    size_t position = 1;
    for (auto& [wanted, argument] : arguments_) {
      for (; position < wanted; ++position) va_arg(list, long);
      switch (argument.kind) {
      case Kind::Int: argument.integer = va_arg(list, int); break;
      case Kind::Long: argument.integer = va_arg(list, long); break;
      case Kind::Double: argument.real = va_arg(list, double); break;
      case Kind::LongDouble: argument.real = va_arg(list, long double); break;
      case Kind::Pointer: argument.pointer = va_arg(list, void*); break;
      }
      ++position;
    }
  }

  Text print() const {
    Text result;
    size_t done = 0;
    for (const Conversion& conversion : conversions_) {
      result.append(Text(text_, done, conversion.start - done)).append(print(conversion));
      done = conversion.end;
    }
    result.append(Text(text_, done, text_.length() - done));
    return result;
  }

private:
  char16_t peek() const { return at_ < text_.length() ? text_[at_] : 0; }

  bool accept(char16_t unit) {
    const bool found = peek() == unit;
    at_ += found;
    return found;
  }

  int parseCount() { return isDigit(peek()) ? *scanInteger<int>(text_, at_) : -1; }

  // The 2 of "2$", or 0.
  size_t parsePosition() {
    const size_t start = at_;
    if (const int position = parseCount(); position > 0 && accept('$')) return position;
    at_ = start;
    return 0;
  }

  size_t claim(size_t position, Kind kind) {
    if (position == 0) position = ++lastPosition_;
    arguments_[position].kind = kind;
    return position;
  }

  Amount parseAmount() { return accept('*') ? Amount{0, claim(parsePosition(), Kind::Int)} : Amount{parseCount()}; }

  Conversion parseConversion() {
    Conversion made{.start = at_ - 1};
    const size_t position = parsePosition();
    while (isOneOf(peek(), u"-+ #0'")) made.flags += char(text_[at_++]);
    made.width = parseAmount();
    if (accept('.')) {
      made.precision = parseAmount();
      made.precision.value = std::max(made.precision.value, 0);
    }
    while (isOneOf(peek(), u"hlqLztj")) made.size += char(text_[at_++]);
    made.letter = peek();
    made.end = at_ = std::min(at_ + 1, text_.length());
    const bool isLong = !made.size.empty() && made.size[0] != 'h';
    if (isOneOf(made.letter, u"diuxXoDUOcC"))
      made.position = claim(position, isLong ? Kind::Long : Kind::Int);
    else if (isOneOf(made.letter, u"fFeEgGaA"))
      made.position = claim(position, made.size == "L" ? Kind::LongDouble : Kind::Double);
    else if (isOneOf(made.letter, u"@sSpn"))
      made.position = claim(position, Kind::Pointer);
    return made;
  }

  int valueOf(Amount amount, int otherwise) const {
    return amount.position ? int(arguments_.at(amount.position).integer) : amount.value < 0 ? otherwise : amount.value;
  }

  Text printInC(const Conversion& conversion, const std::string& type, auto value) const {
    const InPlainLocale locale;
    const std::string format = "%" + conversion.flags + "*.*" + type;
    char* bytes = nullptr;
    const int count =
        asprintf(&bytes, format.c_str(), valueOf(conversion.width, 0), valueOf(conversion.precision, -1), value);
    if (count < 0) raiseException(NSMallocException, "the text is too long", "a format");
    const std::unique_ptr<char, decltype(&std::free)> owner(bytes, std::free);
    return Text(std::string_view(bytes, count));
  }

  Text print(const Conversion& conversion) const {
    if (!conversion.position) return conversion.letter ? Text(std::u16string(1, conversion.letter)) : Text();
    const auto& [kind, integer, real, pointer] = arguments_.at(conversion.position);
    const char letter = char(conversion.letter);
    switch (letter) {
    case '@': return Text(viewOf([id(pointer) description] ?: @"(null)"));
    case 's': return printInC(conversion, "s", pointer ? static_cast<const char*>(pointer) : "(null)");
    case 'S': return Text(std::u16string_view(pointer ? static_cast<const char16_t*>(pointer) : u"(null)"));
    case 'p': return printInC(conversion, "s", fmt::format("{}", pointer).c_str());
    case 'n': return {};
    case 'C': return Text(std::u16string(1, char16_t(integer)));
    case 'c':
      if (integer & 0x80) return Text(std::u16string(1, uint8_t(integer)));
      break;
    case 'D':
    case 'U':
    case 'O': return printInC(conversion, {char(lowerCase(letter))}, int(integer));
    default: break;
    }
    if (kind == Kind::Long) return printInC(conversion, {'l', letter}, integer);
    if (kind == Kind::Int) return printInC(conversion, conversion.size + letter, int(integer));
    // macOS prints no sign before a NaN.
    const long double value = std::isnan(real) ? std::abs(real) : real;
    return kind == Kind::Double ? printInC(conversion, {letter}, double(value))
                                : printInC(conversion, {'L', letter}, value);
  }

  TextView text_;
  size_t at_ = 0, lastPosition_ = 0;
  std::vector<Conversion> conversions_;
  std::map<size_t, Argument> arguments_;
};

} // namespace

Text formatted(NSString* format, va_list arguments, const char* call) {
  Format parsed(viewOf(notNil(format, "format", call)));
  va_list list;
  va_copy(list, arguments);
  parsed.read(list);
  va_end(list);
  return parsed.print();
}

} // namespace metalloid::runtime
