#include "foundation/text/contents.hpp"
#include "foundation/text/format.hpp"

using namespace metalloid::runtime;

@implementation NSMutableString

+ (instancetype)stringWithCapacity:(NSUInteger)capacity {
  return [self string];
}

- (instancetype)initWithCapacity:(NSUInteger)capacity {
  return [self init];
}

- (id)copyWithZone:(NSZone*)zone {
  return [[NSString alloc] initWithString:self];
}

// The bytes must outlast the next change.
- (const char*)UTF8String {
  return [NSString stringWithString:self].UTF8String;
}

- (void)replaceCharactersInRange:(NSRange)range withString:(NSString*)replacement {
  checkedRange(range, self.length);
  contentsOf(self).replace(range.location, range.length, viewOf(notNil(replacement, "string")));
}

- (void)insertString:(NSString*)string atIndex:(NSUInteger)index {
  [self replaceCharactersInRange:NSMakeRange(index, 0) withString:string];
}

- (void)deleteCharactersInRange:(NSRange)range {
  [self replaceCharactersInRange:range withString:@""];
}

- (void)appendString:(NSString*)string {
  contentsOf(self).append(viewOf(notNil(string, "string")));
}

- (void)appendFormat:(NSString*)format, ... {
  METALLOID_VARIADIC(arguments, format);
  contentsOf(self).append(formatted(format, arguments));
}

- (void)setString:(NSString*)string {
  contentsOf(self) = Text(viewOf(notNil(string, "string")));
}

- (NSUInteger)replaceOccurrencesOfString:(NSString*)part
                              withString:(NSString*)replacement
                                 options:(NSStringCompareOptions)options
                                   range:(NSRange)range {
  return replaceOccurrences(self, notNil(part, "target"), notNil(replacement, "replacement"), options,
                            checkedRange(range, self.length));
}

@end
