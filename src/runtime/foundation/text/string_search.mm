#include "foundation/text/characters.hpp"
#include "foundation/text/contents.hpp"

#import <Foundation/NSArray.h>
#import <Foundation/NSCharacterSet.h>
#import <Foundation/NSRegularExpression.h>

using namespace metalloid::runtime;

namespace metalloid::runtime {
namespace {

NSRange whole(NSString* string) { return NSMakeRange(0, string.length); }
NSRange between(size_t start, size_t end) { return NSMakeRange(start, end - start); }

char32_t folded(char32_t unit, NSStringCompareOptions options) {
  return options & NSCaseInsensitiveSearch ? lowerCase(unit) : unit;
}

NSRange find(TextView text, TextView part, NSStringCompareOptions options, NSRange range) {
  const size_t length = part.length();
  if (length == 0 || length > range.length) return noRange;
  if ((options & ~NSLiteralSearch) == 0 && text.isAscii()) {
    const size_t found = text.utf8.substr(0, NSMaxRange(range)).find(part.utf8, range.location);
    return found == std::string_view::npos ? noRange : NSMakeRange(found, length);
  }
  const size_t places = options & NSAnchoredSearch ? 1 : range.length - length + 1;
  for (size_t place = 0; place < places; ++place) {
    const size_t start = options & NSBackwardsSearch ? NSMaxRange(range) - length - place : range.location + place;
    size_t same = 0;
    while (same < length && folded(text[start + same], options) == folded(part[same], options)) ++same;
    if (same == length) return NSMakeRange(start, length);
  }
  return noRange;
}

// What is left of `range` to search once `found` is passed.
NSRange beyond(NSRange found, NSRange range, NSStringCompareOptions options) {
  return options & NSBackwardsSearch ? between(range.location, found.location)
                                     : between(NSMaxRange(found), NSMaxRange(range));
}

// A run of digits, in a form that compares as its value does.
std::pair<size_t, std::string> takeNumeral(TextView text, size_t& index) {
  std::string digits;
  for (; index < text.length() && isDigit(text[index]); ++index)
    if (text[index] != '0' || !digits.empty()) digits += char(text[index]);
  return {digits.size(), digits};
}

NSComparisonResult compare(TextView left, TextView right, NSStringCompareOptions options) {
  size_t i = 0, j = 0;
  while (i < left.length() && j < right.length()) {
    const NSComparisonResult result = options & NSNumericSearch && isDigit(left[i]) && isDigit(right[j])
                                          ? order(takeNumeral(left, i), takeNumeral(right, j))
                                          : order(folded(left[i++], options), folded(right[j++], options));
    if (result != NSOrderedSame) return result;
  }
  return order(left.length() - i, right.length() - j);
}

// As in a dictionary: case only breaks ties, and lower case goes first.
NSComparisonResult collate(NSString* left, NSString* right, NSStringCompareOptions options) {
  const NSComparisonResult result = [left compare:right options:options | NSCaseInsensitiveSearch];
  return result == NSOrderedSame ? [right compare:left] : result;
}

NSRegularExpression* expressionFor(NSString* pattern, NSStringCompareOptions options) {
  return [NSRegularExpression regularExpressionWithPattern:pattern options:options & NSCaseInsensitiveSearch error:nil];
}

NSMatchingOptions anchoring(NSStringCompareOptions options) {
  return options & NSAnchoredSearch ? NSMatchingAnchored : 0;
}

// `findSeparator` searches a range of the string.
NSArray* split(NSString* string, auto findSeparator) {
  NSMutableArray* parts = [NSMutableArray array];
  NSRange rest = whole(string);
  for (NSRange found; (found = findSeparator(rest)).length > 0; rest = beyond(found, rest, 0))
    [parts addObject:[string substringWithRange:between(rest.location, found.location)]];
  [parts addObject:[string substringWithRange:rest]];
  return parts;
}

bool endsLine(char16_t unit) { return isNewline(unit) && unit != '\v' && unit != '\f'; }
bool splitsCrLf(TextView text, size_t at) {
  return at > 0 && at < text.length() && text[at - 1] == '\r' && text[at] == '\n';
}

// The range of the characters that end the line, which is empty at the end of the text.
NSRange lineEnding(TextView text, size_t index) {
  while (index < text.length() && !endsLine(text[index])) ++index;
  return NSMakeRange(index, index == text.length() ? 0 : splitsCrLf(text, index + 1) ? 2 : 1);
}

} // namespace

NSUInteger replaceOccurrences(NSMutableString* string, NSString* part, NSString* replacement,
                              NSStringCompareOptions options, NSRange range) {
  if (options & NSRegularExpressionSearch)
    return [expressionFor(part, options) replaceMatchesInString:string
                                                        options:anchoring(options)
                                                          range:range
                                                   withTemplate:replacement];
  const TextView text = viewOf(string);
  std::vector<size_t> starts;
  for (NSRange found; (found = find(text, viewOf(part), options, range)).length > 0;) {
    starts.push_back(found.location);
    range = beyond(found, range, options);
    if (options & NSAnchoredSearch) break;
  }
  std::ranges::sort(starts);
  Text result;
  size_t done = 0;
  for (const size_t start : starts) {
    result.append(Text(text, done, start - done)).append(viewOf(replacement));
    done = start + part.length;
  }
  contentsOf(string) = std::move(result.append(Text(text, done, text.length() - done)));
  return starts.size();
}

} // namespace metalloid::runtime

@implementation NSString (NSSearching)

- (NSComparisonResult)compare:(NSString*)other {
  return compare(viewOf(self), viewOf(other), 0);
}

- (NSComparisonResult)compare:(NSString*)other options:(NSStringCompareOptions)options {
  return compare(viewOf(self), viewOf(other), options);
}

- (NSComparisonResult)compare:(NSString*)other options:(NSStringCompareOptions)options range:(NSRange)range {
  return [[self substringWithRange:range] compare:other options:options];
}

- (NSComparisonResult)caseInsensitiveCompare:(NSString*)other {
  return [self compare:other options:NSCaseInsensitiveSearch];
}

- (NSComparisonResult)localizedCompare:(NSString*)other {
  return collate(self, other, 0);
}

- (NSComparisonResult)localizedCaseInsensitiveCompare:(NSString*)other {
  return [self caseInsensitiveCompare:other];
}

- (NSComparisonResult)localizedStandardCompare:(NSString*)other {
  return collate(self, other, NSNumericSearch);
}

- (BOOL)hasPrefix:(NSString*)prefix {
  return [self rangeOfString:notNil(prefix, "prefix") options:NSAnchoredSearch].length > 0;
}

- (BOOL)hasSuffix:(NSString*)suffix {
  return [self rangeOfString:notNil(suffix, "suffix") options:NSAnchoredSearch | NSBackwardsSearch].length > 0;
}

- (BOOL)containsString:(NSString*)part {
  return [self rangeOfString:part].length > 0;
}

- (BOOL)localizedCaseInsensitiveContainsString:(NSString*)part {
  return [self rangeOfString:part options:NSCaseInsensitiveSearch].length > 0;
}

- (NSRange)rangeOfString:(NSString*)part {
  return [self rangeOfString:part options:0];
}

- (NSRange)rangeOfString:(NSString*)part options:(NSStringCompareOptions)options {
  return [self rangeOfString:part options:options range:whole(self)];
}

- (NSRange)rangeOfString:(NSString*)part options:(NSStringCompareOptions)options range:(NSRange)range {
  notNil(part, "string");
  checkedRange(range, self.length);
  if (!(options & NSRegularExpressionSearch)) return find(viewOf(self), viewOf(part), options, range);
  NSRegularExpression* expression = expressionFor(part, options);
  return expression ? [expression rangeOfFirstMatchInString:self options:anchoring(options) range:range] : noRange;
}

- (NSRange)rangeOfCharacterFromSet:(NSCharacterSet*)set {
  return [self rangeOfCharacterFromSet:set options:0];
}

- (NSRange)rangeOfCharacterFromSet:(NSCharacterSet*)set options:(NSStringCompareOptions)options {
  return [self rangeOfCharacterFromSet:set options:options range:whole(self)];
}

- (NSRange)rangeOfCharacterFromSet:(NSCharacterSet*)set options:(NSStringCompareOptions)options range:(NSRange)range {
  notNil(set, "set");
  const TextView text = viewOf(self);
  for (checkedRange(range, text.length()); range.length > 0;) {
    size_t start = range.location, end = NSMaxRange(range);
    const char32_t point = options & NSBackwardsSearch ? text.previousPoint(start = end) : text.nextPoint(end = start);
    const NSRange found = NSIntersectionRange(between(start, end), range);
    if ([set longCharacterIsMember:point]) return found;
    if (options & NSAnchoredSearch) break;
    range = beyond(found, range, options);
  }
  return noRange;
}

- (NSString*)stringByReplacingOccurrencesOfString:(NSString*)part withString:(NSString*)replacement {
  return [self stringByReplacingOccurrencesOfString:part withString:replacement options:0 range:whole(self)];
}

- (NSString*)stringByReplacingOccurrencesOfString:(NSString*)part
                                       withString:(NSString*)replacement
                                          options:(NSStringCompareOptions)options
                                            range:(NSRange)range {
  NSMutableString* result = [NSMutableString stringWithString:self];
  [result replaceOccurrencesOfString:part withString:replacement options:options range:range];
  return stringWith(std::move(contentsOf(result)));
}

- (NSString*)stringByTrimmingCharactersInSet:(NSCharacterSet*)set {
  NSCharacterSet* kept = notNil(set, "set").invertedSet;
  const NSRange first = [self rangeOfCharacterFromSet:kept];
  if (first.length == 0) return @"";
  return [self substringWithRange:NSUnionRange(first, [self rangeOfCharacterFromSet:kept options:NSBackwardsSearch])];
}

- (NSArray<NSString*>*)componentsSeparatedByString:(NSString*)separator {
  return split(self, [&](NSRange rest) { return [self rangeOfString:separator options:0 range:rest]; });
}

- (NSArray<NSString*>*)componentsSeparatedByCharactersInSet:(NSCharacterSet*)separators {
  return split(self, [&](NSRange rest) { return [self rangeOfCharacterFromSet:separators options:0 range:rest]; });
}

- (NSRange)lineRangeForRange:(NSRange)range {
  const TextView text = viewOf(self);
  size_t start = checkedRange(range, text.length()).location;
  while (start > 0 && (!endsLine(text[start - 1]) || splitsCrLf(text, start))) --start;
  return between(start, NSMaxRange(lineEnding(text, NSMaxRange(range) - (range.length > 0))));
}

- (void)enumerateLinesUsingBlock:(void (^)(NSString*, BOOL*))block {
  BOOL stop = NO;
  for (size_t start = 0; start < self.length && !stop;) {
    const NSRange ending = lineEnding(viewOf(self), start);
    block([self substringWithRange:between(start, ending.location)], &stop);
    start = NSMaxRange(ending);
  }
}

@end
