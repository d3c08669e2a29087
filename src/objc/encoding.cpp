#include "objc/encoding.hpp"

#include "support/error.hpp"
#include "support/sizes.hpp"

#include <llvm/ADT/StringRef.h>

namespace metalloid::objc {
namespace {

constexpr std::string_view qualifiers = "rnNoORVA";

class Reader {
public:
  explicit Reader(std::string_view text) : whole_(text), rest_(text) {}

  Type type() {
    const llvm::StringRef before = rest_;
    rest_ = rest_.ltrim(qualifiers);
    Type result = unqualified(take());
    result.encoding = before.drop_back(rest_.size()).str();
    return result;
  }

  // Each type may be followed by an offset. An array is passed as a pointer.
  Signature signature() {
    Signature types;
    do {
      Type& last = types.emplace_back(type());
      if (last.code() == '[') last = {last.encoding, sizeof(void*), alignof(void*), {{'^', 0, sizeof(void*)}}};
      rest_ = rest_.ltrim("+-0123456789");
    } while (!rest_.empty());
    return types;
  }

private:
  static Type scalar(char code, size_t size) { return {.size = size, .alignment = size, .scalars = {{code, 0, size}}}; }

  static void place(Type& whole, const Type& part, size_t offset) {
    for (const Type::Scalar& each : part.scalars) whole.scalars.push_back({each.code, offset + each.offset, each.size});
    whole.size = std::max(whole.size, offset + part.size);
    whole.alignment = std::max(whole.alignment, part.alignment);
  }

  static Type repeated(const Type& element, size_t count) {
    constexpr size_t mostListed = 16;
    Type array{.size = element.size * count, .alignment = element.alignment};
    for (size_t index = 0; index < std::min(count, mostListed); ++index) place(array, element, index * element.size);
    return array;
  }

  [[noreturn]] void refuse() const { fail("the type encoding \"{}\" is malformed, or has a vector in it", whole_); }

  char take() {
    if (rest_.empty()) refuse();
    const char next = rest_.front();
    rest_ = rest_.drop_front();
    return next;
  }

  size_t number() {
    uint32_t value = 0;
    if (rest_.consumeInteger(10, value)) refuse();
    return value;
  }

  void skipQuoted() {
    if (rest_.consume_front("\"")) rest_ = rest_.split('"').second;
  }

  // An object may have the name of its class, and a block its signature.
  Type object() {
    skipQuoted();
    if (rest_.consume_front("?") && rest_.consume_front("<"))
      for (int depth = 1; depth > 0;) {
        const char next = take();
        depth += (next == '<') - (next == '>');
      }
    return scalar('@', sizeof(void*));
  }

  // The encoding of a bit-field omits its type, so a run of them is taken as unsigned ints.
  Type bitFields() {
    size_t bits = number();
    while (rest_.consume_front("b")) bits += number();
    return repeated(scalar('I', sizeof(unsigned)), divideUp(bits, 32));
  }

  Type record(char end) {
    rest_ = rest_.drop_until([&](char next) { return next == '=' || next == end; });
    rest_.consume_front("=");
    Type whole;
    while (!rest_.consume_front({&end, 1})) {
      skipQuoted();
      const Type member = type();
      place(whole, member, end == '}' ? roundUp(whole.size, member.alignment) : 0);
    }
    whole.size = roundUp(whole.size, whole.alignment);
    return whole;
  }

  Type array() {
    const size_t count = number();
    const Type element = type();
    if (take() != ']') refuse();
    return repeated(element, count);
  }

  Type unqualified(char code) {
    switch (code) {
    case 'v':
    case '?': return {};
    case '@': return object();
    case '^': return type(), scalar(code, sizeof(void*));
    case 'j': return repeated(type(), 2);
    case 'b': return bitFields();
    case '[': return array();
    case '{': return record('}');
    case '(': return record(')');
    default: break;
    }
    // By size. A space is a half, and `l` has 32 bits everywhere.
    constexpr std::string_view scalars[] = {"cCB", "sS ", "iIlLf", "qQd*#:", "tTD"};
    for (size_t index = 0; index < std::size(scalars); ++index)
      if (scalars[index].find(code) != std::string_view::npos) return scalar(code, size_t(1) << index);
    refuse();
  }

  std::string_view whole_;
  llvm::StringRef rest_;
};

} // namespace

char Type::code() const { return encoding[encoding.find_first_not_of(qualifiers)]; }

Signature parseSignature(std::string_view text) { return Reader(text).signature(); }

} // namespace metalloid::objc
