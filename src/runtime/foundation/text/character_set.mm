#include "foundation/ids.hpp"
#include "foundation/text/characters.hpp"

#import <Foundation/NSCharacterSet.h>

#include <cwctype>

using namespace metalloid::runtime;

namespace {

using Test = std::function<bool(char32_t)>;

Test inRange(NSRange range) {
  return [range](char32_t point) { return NSLocationInRange(point, range); };
}

Test inString(NSString* string) {
  const TextView text = viewOf(string);
  std::u32string points;
  for (size_t index = 0; index < text.length();) points += text.nextPoint(index);
  std::ranges::sort(points);
  return [points](char32_t point) { return std::ranges::binary_search(points, point); };
}

Test inClass(const char* name) {
  return [type = wctype_l(name, plainLocale())](char32_t point) { return iswctype_l(point, type, plainLocale()); };
}

Test asciiAlphanumericOr(std::u32string_view others) {
  return [others](char32_t point) {
    return (point < 0x80 && iswalnum_l(point, plainLocale())) || others.find(point) != std::u32string_view::npos;
  };
}

// A set is a series of edits to the empty set. The last edit that covers a character decides.
struct Edit {
  Test covers;
  bool adds;
};

bool isMember(const std::vector<Edit>& edits, char32_t point) {
  const auto last = std::find_if(edits.rbegin(), edits.rend(), [&](const Edit& edit) { return edit.covers(point); });
  return last != edits.rend() && last->adds;
}

Test membership(std::vector<Edit> edits) { return std::bind_front(isMember, std::move(edits)); }

} // namespace

@interface NSCharacterSet () {
@package
  std::vector<Edit> _edits;
}
@end

@implementation NSCharacterSet

+ (instancetype)setPassing:(Test)test {
  NSCharacterSet* set = [[self new] autorelease];
  set->_edits.push_back({std::move(test), true});
  return set;
}

+ (instancetype)whitespaceCharacterSet {
  return [self setPassing:isBlank];
}

+ (instancetype)whitespaceAndNewlineCharacterSet {
  return [self setPassing:isSpace];
}

+ (instancetype)newlineCharacterSet {
  return [self setPassing:isNewline];
}

+ (instancetype)controlCharacterSet {
  return [self setPassing:inClass("cntrl")];
}

+ (instancetype)decimalDigitCharacterSet {
  return [self setPassing:isDigit];
}

+ (instancetype)letterCharacterSet {
  return [self setPassing:inClass("alpha")];
}

+ (instancetype)lowercaseLetterCharacterSet {
  return [self setPassing:inClass("lower")];
}

+ (instancetype)uppercaseLetterCharacterSet {
  return [self setPassing:inClass("upper")];
}

+ (instancetype)alphanumericCharacterSet {
  return [self setPassing:inClass("alnum")];
}

// The C library counts symbols as punctuation too.
+ (instancetype)punctuationCharacterSet {
  return [self setPassing:membership({{inClass("punct"), true}, {inString(@"$+<=>^`|~"), false}})];
}

+ (instancetype)URLPathAllowedCharacterSet {
  return [self setPassing:asciiAlphanumericOr(U"!$&'()*+,-./:=@_~")];
}

+ (instancetype)URLQueryAllowedCharacterSet {
  return [self setPassing:asciiAlphanumericOr(U"!$&'()*+,-./:;=?@_~")];
}

+ (instancetype)characterSetWithRange:(NSRange)range {
  return [self setPassing:inRange(range)];
}

+ (instancetype)characterSetWithCharactersInString:(NSString*)string {
  return [self setPassing:inString(string)];
}

- (id)copyWithZone:(NSZone*)zone {
  return [[NSCharacterSet setPassing:membership(_edits)] retain];
}

- (id)mutableCopyWithZone:(NSZone*)zone {
  return [[NSMutableCharacterSet setPassing:membership(_edits)] retain];
}

- (NSCharacterSet*)invertedSet {
  return [NSCharacterSet setPassing:std::not_fn(membership(_edits))];
}

- (BOOL)characterIsMember:(unichar)character {
  return [self longCharacterIsMember:character];
}

- (BOOL)longCharacterIsMember:(UTF32Char)character {
  return isMember(_edits, character);
}

- (BOOL)isSupersetOfSet:(NSCharacterSet*)other {
  for (UTF32Char point = 0; point <= 0x10FFFF; ++point)
    if ([other longCharacterIsMember:point] && ![self longCharacterIsMember:point]) return NO;
  return YES;
}

@end

@implementation NSMutableCharacterSet

- (void)addCharactersInRange:(NSRange)range {
  _edits.push_back({inRange(range), true});
}

- (void)removeCharactersInRange:(NSRange)range {
  _edits.push_back({inRange(range), false});
}

- (void)addCharactersInString:(NSString*)string {
  _edits.push_back({inString(string), true});
}

- (void)removeCharactersInString:(NSString*)string {
  _edits.push_back({inString(string), false});
}

- (void)formUnionWithCharacterSet:(NSCharacterSet*)other {
  _edits.push_back({membership(notNil(other, "set")->_edits), true});
}

- (void)formIntersectionWithCharacterSet:(NSCharacterSet*)other {
  _edits.push_back({std::not_fn(membership(notNil(other, "set")->_edits)), false});
}

- (void)invert {
  _edits = {{std::not_fn(membership(_edits)), true}};
}

@end
