#include "foundation/text/characters.hpp"
#include "foundation/text/contents.hpp"
#include "foundation/text/format.hpp"

using namespace metalloid::runtime;

namespace metalloid::runtime {

TextView viewOf(NSString* string) { return string ? [string stringContents] : TextView(); }

Object* State<NS::String>::copy() { return &objc::objectOf([handle() copyWithZone:nil]); }

namespace {

// `convert` takes a code point and whether it starts a word.
NSString* withCase(NSString* string, auto convert) {
  const TextView text = viewOf(string);
  std::u32string points;
  bool startsWord = true;
  for (size_t index = 0; index < text.length();) {
    const char32_t point = text.nextPoint(index);
    points += convert(point, startsWord);
    startsWord = upperCase(point) == lowerCase(point) && point != '\'';
  }
  return stringWith(Text(points));
}

size_t firstNonSpace(TextView text) {
  size_t index = 0;
  while (index < text.length() && isSpace(text[index])) ++index;
  return index;
}

template <class T> T leadingInteger(NSString* string) {
  const TextView text = viewOf(string);
  size_t index = firstNonSpace(text);
  return scanInteger<T>(text, index).value_or(0);
}

} // namespace
} // namespace metalloid::runtime

@implementation NSString

+ (instancetype)string {
  return [[self new] autorelease];
}

+ (instancetype)stringWithString:(NSString*)string {
  return [[[self alloc] autorelease] initWithString:string];
}

+ (instancetype)stringWithCharacters:(const unichar*)characters length:(NSUInteger)length {
  return [[[self alloc] initWithCharacters:characters length:length] autorelease];
}

+ (instancetype)stringWithFormat:(NSString*)format, ... {
  METALLOID_VARIADIC(arguments, format);
  return [[[self alloc] autorelease] initWithFormat:format arguments:arguments];
}

+ (instancetype)localizedStringWithFormat:(NSString*)format, ... {
  METALLOID_VARIADIC(arguments, format);
  return [[[self alloc] autorelease] initWithFormat:format arguments:arguments];
}

- (instancetype)initWithString:(NSString*)string {
  contentsOf(self) = Text(viewOf(notNil(string, "string")));
  return self;
}

- (instancetype)initWithCharacters:(const unichar*)characters length:(NSUInteger)length {
  contentsOf(self) = Text(std::u16string(characters, characters + length));
  return self;
}

- (instancetype)initWithFormat:(NSString*)format, ... {
  METALLOID_VARIADIC(arguments, format);
  return [self initWithFormat:format arguments:arguments];
}

- (instancetype)initWithFormat:(NSString*)format arguments:(va_list)arguments {
  contentsOf(self) = formatted(format, arguments);
  return self;
}

- (TextView)stringContents {
  return contentsOf(self).view();
}

- (id)copyWithZone:(NSZone*)zone {
  return [self retain];
}

- (id)mutableCopyWithZone:(NSZone*)zone {
  return [[NSMutableString alloc] initWithString:self];
}

- (NSString*)description {
  return self;
}

- (BOOL)isEqualToString:(NSString*)other {
  return [self isEqual:other];
}

- (NSUInteger)length {
  return viewOf(self).length();
}

- (unichar)characterAtIndex:(NSUInteger)index {
  const TextView text = viewOf(self);
  return text[checkedIndex(index, text.length())];
}

- (void)getCharacters:(unichar*)buffer range:(NSRange)range {
  const TextView text = viewOf(self);
  checkedRange(range, text.length());
  for (NSUInteger i = 0; i < range.length; ++i) buffer[i] = text[range.location + i];
}

- (NSString*)substringFromIndex:(NSUInteger)index {
  return [self substringWithRange:NSMakeRange(index, self.length - std::min(index, self.length))];
}

- (NSString*)substringToIndex:(NSUInteger)index {
  return [self substringWithRange:NSMakeRange(0, index)];
}

- (NSString*)substringWithRange:(NSRange)range {
  checkedRange(range, self.length);
  return stringWith(Text(viewOf(self), range.location, range.length));
}

- (NSString*)stringByAppendingString:(NSString*)string {
  return stringWith(std::move(Text(viewOf(self)).append(viewOf(notNil(string, "string")))));
}

- (NSString*)stringByAppendingFormat:(NSString*)format, ... {
  METALLOID_VARIADIC(arguments, format);
  return stringWith(std::move(Text(viewOf(self)).append(formatted(format, arguments))));
}

- (NSString*)stringByReplacingCharactersInRange:(NSRange)range withString:(NSString*)replacement {
  checkedRange(range, self.length);
  return stringWith(Text(viewOf(self)).replace(range.location, range.length, viewOf(notNil(replacement, "string"))));
}

- (NSString*)stringByPaddingToLength:(NSUInteger)length withString:(NSString*)pad startingAtIndex:(NSUInteger)index {
  if (length <= self.length) return [self substringToIndex:length];
  const TextView padding = viewOf(pad);
  if (index >= padding.length()) raiseException(NSInvalidArgumentException, "the index is outside the padding");
  std::u16string tail(length - self.length, 0);
  for (char16_t& unit : tail) unit = padding[index++ % padding.length()];
  return stringWith(Text(viewOf(self)).append(Text(tail)));
}

- (NSString*)uppercaseString {
  return withCase(self, [](char32_t point, bool) {
    return point == U'ß' ? std::u32string(U"SS") : std::u32string(1, upperCase(point));
  });
}

- (NSString*)lowercaseString {
  return withCase(self, [](char32_t point, bool) { return lowerCase(point); });
}

- (NSString*)capitalizedString {
  return withCase(self, [](char32_t point, bool isFirst) { return isFirst ? upperCase(point) : lowerCase(point); });
}

- (double)doubleValue {
  size_t index = firstNonSpace(viewOf(self));
  return scanDouble(viewOf(self), index).value_or(0);
}

- (float)floatValue {
  return float(self.doubleValue);
}

- (int)intValue {
  return leadingInteger<int>(self);
}

- (NSInteger)integerValue {
  return leadingInteger<NSInteger>(self);
}

- (long long)longLongValue {
  return leadingInteger<long long>(self);
}

- (BOOL)boolValue {
  const TextView text = viewOf(self);
  const size_t index = firstNonSpace(text);
  const char32_t first = index < text.length() ? lowerCase(text[index]) : 0;
  return first == 'y' || first == 't' || self.intValue != 0;
}

@end

METALLOID_OBJC_CLASS(NS::String, NSString)
