#include "foundation/ids.hpp"
#include "foundation/text/characters.hpp"

using namespace metalloid::runtime;

NSUInteger metalloid::runtime::checkedIndex(NSUInteger index, NSUInteger count, const char* call) {
  if (index < count) return index;
  raiseException(NSRangeException,
                 count == 0 ? fmt::format("index {} beyond bounds: there are no elements", index)
                            : fmt::format("index {} beyond bounds [0 .. {}]", index, count - 1),
                 call);
}

NSRange metalloid::runtime::checkedRange(NSRange range, NSUInteger count, const char* call) {
  if (range.location <= count && range.length <= count - range.location) return range;
  raiseException(NSRangeException,
                 fmt::format("range {} out of bounds; the length is {}", textOf(NSStringFromRange(range)), count),
                 call);
}

NSRange NSUnionRange(NSRange left, NSRange right) {
  const NSUInteger start = std::min(left.location, right.location);
  return NSMakeRange(start, std::max(NSMaxRange(left), NSMaxRange(right)) - start);
}

NSRange NSIntersectionRange(NSRange left, NSRange right) {
  const NSUInteger start = std::max(left.location, right.location), end = std::min(NSMaxRange(left), NSMaxRange(right));
  return start < end ? NSMakeRange(start, end - start) : NSMakeRange(0, 0);
}

NSString* NSStringFromRange(NSRange range) {
  return stringWith(fmt::format("{{{}, {}}}", range.location, range.length));
}

NSRange NSRangeFromString(NSString* string) {
  const TextView text = viewOf(string);
  size_t index = 0;
  const auto nextNumber = [&] {
    while (index < text.length() && !isDigit(text[index])) ++index;
    return scanInteger<NSUInteger>(text, index).value_or(0);
  };
  return {nextNumber(), nextNumber()};
}
