// The syntax is ECMAScript's, from the standard library. Each of its characters is one UTF-16 code unit.
#include "foundation/files/errors.hpp"
#include "foundation/text/characters.hpp"
#include "foundation/text/contents.hpp"

#import <Foundation/NSArray.h>
#import <Foundation/NSRegularExpression.h>

#include <regex>

using namespace metalloid::runtime;

namespace {

std::wstring unitsOf(NSString* string, NSRange range) {
  const TextView text = viewOf(string);
  std::wstring units(range.length, 0);
  for (size_t i = 0; i < range.length; ++i) units[i] = text[range.location + i];
  return units;
}

// ECMAScript has no option that lets a dot match the end of a line.
std::wstring withDotsMatchingAll(const std::wstring& pattern) {
  std::wstring result;
  bool isEscaped = false, isInBrackets = false;
  for (const wchar_t unit : pattern) {
    if (!isEscaped && (unit == '[' || unit == ']')) isInBrackets = unit == '[';
    result += unit == '.' && !isEscaped && !isInBrackets ? L"[\\s\\S]" : std::wstring(1, unit);
    isEscaped = !isEscaped && unit == '\\';
  }
  return result;
}

// In a template, $1 stands for a group, and a backslash makes the next character plain.
void expand(Text& result, TextView replacement, NSTextCheckingResult* match, TextView text) {
  for (size_t at = 0; at < replacement.length();) {
    const bool hasNext = at + 1 < replacement.length();
    if (replacement[at] == '$' && hasNext && isDigit(replacement[at + 1])) {
      size_t group = replacement[++at] - '0';
      for (++at; at < replacement.length() && isDigit(replacement[at]); ++at) {
        const size_t longer = 10 * group + replacement[at] - '0';
        if (longer >= match.numberOfRanges) break;
        group = longer;
      }
      const NSRange range = group < match.numberOfRanges ? [match rangeAtIndex:group] : noRange;
      if (range.length > 0) result.append(Text(text, range.location, range.length));
    } else {
      at += replacement[at] == '\\' && hasNext;
      result.append(Text(replacement, at++, 1));
    }
  }
}

} // namespace

@implementation NSTextCheckingResult {
  std::vector<NSRange> _ranges;
}

- (instancetype)initWithMatch:(const std::wsmatch&)match offset:(NSUInteger)offset {
  for (size_t i = 0; i < match.size(); ++i)
    _ranges.push_back(match[i].matched ? NSMakeRange(offset + match.position(i), match.length(i)) : noRange);
  return self;
}

- (NSRange)range {
  return [self rangeAtIndex:0];
}

- (NSUInteger)numberOfRanges {
  return _ranges.size();
}

- (NSRange)rangeAtIndex:(NSUInteger)index {
  return _ranges[checkedIndex(index, _ranges.size())];
}

@end

@implementation NSRegularExpression {
  std::wregex _expression;
}

+ (instancetype)regularExpressionWithPattern:(NSString*)pattern
                                     options:(NSRegularExpressionOptions)options
                                       error:(NSError**)error {
  notNil(pattern, "pattern");
  return [[[self alloc] initWithPattern:pattern options:options error:error] autorelease];
}

- (instancetype)initWithPattern:(NSString*)pattern options:(NSRegularExpressionOptions)options error:(NSError**)error {
  _pattern = [notNil(pattern, "pattern") copy];
  std::wstring units = unitsOf(pattern, NSMakeRange(0, pattern.length));
  if (options & NSRegularExpressionDotMatchesLineSeparators) units = withDotsMatchingAll(units);
  std::wregex::flag_type flags = std::wregex::ECMAScript;
  if (options & NSRegularExpressionCaseInsensitive) flags |= std::wregex::icase;
  if (options & NSRegularExpressionAnchorsMatchLines) flags |= std::regex_constants::multiline;
  try {
    _expression.assign(units, flags);
    return self;
  } catch (const std::regex_error& problem) {
    report(error, cocoaError(NSFormattingError,
                             fmt::format("The pattern “{}” is invalid: {}", textOf(pattern), problem.what())));
    return abandon(self);
  }
}

- (void)dealloc {
  [_pattern release];
  [super dealloc];
}

- (void)enumerateMatchesInString:(NSString*)string
                         options:(NSMatchingOptions)options
                           range:(NSRange)range
                      usingBlock:(void (^)(NSTextCheckingResult*, NSMatchingFlags, BOOL*))block {
  const std::wstring units = unitsOf(string, checkedRange(range, notNil(string, "string").length));
  const auto flags =
      options & NSMatchingAnchored ? std::regex_constants::match_continuous : std::regex_constants::match_default;
  BOOL stop = NO;
  for (std::wsregex_iterator match(units.begin(), units.end(), _expression, flags), end; match != end; ++match) {
    block([[[NSTextCheckingResult alloc] initWithMatch:*match offset:range.location] autorelease], 0, &stop);
    if (stop) break;
  }
}

- (NSArray<NSTextCheckingResult*>*)matchesInString:(NSString*)string
                                           options:(NSMatchingOptions)options
                                             range:(NSRange)range {
  NSMutableArray* matches = [NSMutableArray array];
  const auto add = ^(NSTextCheckingResult* match, NSMatchingFlags, BOOL*) {
    [matches addObject:match];
  };
  [self enumerateMatchesInString:string options:options range:range usingBlock:add];
  return matches;
}

- (NSUInteger)numberOfMatchesInString:(NSString*)string options:(NSMatchingOptions)options range:(NSRange)range {
  return [self matchesInString:string options:options range:range].count;
}

- (NSTextCheckingResult*)firstMatchInString:(NSString*)string options:(NSMatchingOptions)options range:(NSRange)range {
  __block NSTextCheckingResult* first = nil;
  const auto keep = ^(NSTextCheckingResult* match, NSMatchingFlags, BOOL* stop) {
    first = match;
    *stop = YES;
  };
  [self enumerateMatchesInString:string options:options range:range usingBlock:keep];
  return first;
}

- (NSRange)rangeOfFirstMatchInString:(NSString*)string options:(NSMatchingOptions)options range:(NSRange)range {
  NSTextCheckingResult* first = [self firstMatchInString:string options:options range:range];
  return first ? first.range : noRange;
}

- (NSString*)stringByReplacingMatchesInString:(NSString*)string
                                      options:(NSMatchingOptions)options
                                        range:(NSRange)range
                                 withTemplate:(NSString*)replacement {
  NSMutableString* result = [NSMutableString stringWithString:string];
  [self replaceMatchesInString:result options:options range:range withTemplate:replacement];
  return result;
}

- (NSUInteger)replaceMatchesInString:(NSMutableString*)string
                             options:(NSMatchingOptions)options
                               range:(NSRange)range
                        withTemplate:(NSString*)replacement {
  NSArray* matches = [self matchesInString:string options:options range:range];
  const TextView text = viewOf(string);
  Text result;
  size_t done = 0;
  for (NSTextCheckingResult* match in matches) {
    expand(result.append(Text(text, done, match.range.location - done)), viewOf(replacement), match, text);
    done = NSMaxRange(match.range);
  }
  [string setString:stringWith(result.append(Text(text, done, text.length() - done)))];
  return matches.count;
}

@end
