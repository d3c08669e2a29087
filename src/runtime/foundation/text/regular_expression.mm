#include "foundation/files/errors.hpp"
#include "foundation/text/characters.hpp"
#include "foundation/text/pattern.hpp"

#import <Foundation/NSArray.h>

using namespace metalloid::runtime;

namespace {

NSString* escaped(NSString* string, std::string_view special) {
  std::string result;
  for (const char byte : textOf(string)) {
    if (special.find(byte) != std::string_view::npos) result += '\\';
    result += byte;
  }
  return stringWith(result);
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
  Pattern _pattern;
}

- (instancetype)initWithRanges:(const std::vector<NSRange>&)ranges pattern:(const Pattern&)pattern {
  _ranges = ranges;
  _pattern = pattern;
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

- (NSRange)rangeWithName:(NSString*)name {
  const std::optional<size_t> group = _pattern.groupNamed(name);
  return group ? _ranges[*group] : noRange;
}

@end

@implementation NSRegularExpression {
  Pattern _compiled;
}

+ (NSString*)escapedPatternForString:(NSString*)string {
  return escaped(string, R"(*?+[](){}^$|\./)");
}

+ (NSString*)escapedTemplateForString:(NSString*)string {
  return escaped(string, R"($\)");
}

+ (instancetype)regularExpressionWithPattern:(NSString*)pattern
                                     options:(NSRegularExpressionOptions)options
                                       error:(NSError**)error {
  notNil(pattern, "pattern");
  return [[[self alloc] initWithPattern:pattern options:options error:error] autorelease];
}

- (instancetype)initWithPattern:(NSString*)pattern options:(NSRegularExpressionOptions)options error:(NSError**)error {
  _pattern = [notNil(pattern, "pattern") copy];
  try {
    _compiled = Pattern(viewOf(pattern), options);
    return self;
  } catch (const metalloid::Error& problem) {
    report(error, cocoaError(NSFormattingError, problem.what()));
    return abandon(self);
  }
}

- (void)dealloc {
  [_pattern release];
  [super dealloc];
}

- (NSUInteger)numberOfCaptureGroups {
  return _compiled.groupCount();
}

- (void)enumerateMatchesInString:(NSString*)string
                         options:(NSMatchingOptions)options
                           range:(NSRange)range
                      usingBlock:(void (^)(NSTextCheckingResult*, NSMatchingFlags, BOOL*))block {
  notNil(block, "block");
  checkedRange(range, notNil(string, "string").length);
  _compiled.forEachMatch(viewOf(string), range, options, [&](const std::vector<NSRange>& ranges) {
    BOOL stop = NO;
    block([[[NSTextCheckingResult alloc] initWithRanges:ranges pattern:_compiled] autorelease], 0, &stop);
    return !stop;
  });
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
