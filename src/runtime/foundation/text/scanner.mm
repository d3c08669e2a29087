#include "foundation/ids.hpp"
#include "foundation/text/characters.hpp"

#import <Foundation/NSCharacterSet.h>
#import <Foundation/NSScanner.h>

using namespace metalloid::runtime;

namespace {

// What is left to scan, after the characters to be skipped.
NSRange restOf(NSScanner* scanner) {
  const TextView text = viewOf(scanner.string);
  size_t start = scanner.scanLocation;
  for (size_t next = start; next < text.length(); start = next)
    if (![scanner.charactersToBeSkipped longCharacterIsMember:text.nextPoint(next)]) break;
  return NSMakeRange(start, text.length() - start);
}

template <class T> BOOL scanNumber(NSScanner* scanner, T* result, int base = 10) {
  size_t index = restOf(scanner).location;
  std::optional<T> value;
  if constexpr (std::is_integral_v<T>)
    value = scanInteger<T>(viewOf(scanner.string), index, base);
  else
    value = scanDouble(viewOf(scanner.string), index);
  if (!value) return NO;
  scanner.scanLocation = index;
  if (result) *result = *value;
  return YES;
}

// Takes the start of `rest`, as far as `end` if that lies within it.
BOOL take(NSScanner* scanner, NSRange rest, NSUInteger end, NSString** result) {
  const NSRange taken = NSMakeRange(rest.location, std::min(end, NSMaxRange(rest)) - rest.location);
  if (taken.length == 0) return NO;
  if (result) *result = [scanner.string substringWithRange:taken];
  scanner.scanLocation = NSMaxRange(taken);
  return YES;
}

} // namespace

@implementation NSScanner

+ (instancetype)scannerWithString:(NSString*)string {
  return [[[self alloc] initWithString:string] autorelease];
}

- (instancetype)initWithString:(NSString*)string {
  _string = [string copy];
  self.charactersToBeSkipped = NSCharacterSet.whitespaceAndNewlineCharacterSet;
  return self;
}

- (void)dealloc {
  [_string release];
  [_charactersToBeSkipped release];
  [super dealloc];
}

- (void)setScanLocation:(NSUInteger)location {
  _scanLocation = checkedIndex(location, _string.length + 1);
}

- (BOOL)isAtEnd {
  return restOf(self).length == 0;
}

- (BOOL)scanInt:(int*)result {
  return scanNumber(self, result);
}

- (BOOL)scanInteger:(NSInteger*)result {
  return scanNumber(self, result);
}

- (BOOL)scanLongLong:(long long*)result {
  return scanNumber(self, result);
}

- (BOOL)scanUnsignedLongLong:(unsigned long long*)result {
  return scanNumber(self, result);
}

- (BOOL)scanHexInt:(unsigned*)result {
  return scanNumber(self, result, 16);
}

- (BOOL)scanHexLongLong:(unsigned long long*)result {
  return scanNumber(self, result, 16);
}

- (BOOL)scanFloat:(float*)result {
  return scanNumber(self, result);
}

- (BOOL)scanDouble:(double*)result {
  return scanNumber(self, result);
}

- (NSStringCompareOptions)caseOption {
  return _caseSensitive ? 0 : NSCaseInsensitiveSearch;
}

- (BOOL)scanString:(NSString*)string intoString:(NSString**)result {
  const NSRange rest = restOf(self);
  const NSRange found = [_string rangeOfString:string options:self.caseOption | NSAnchoredSearch range:rest];
  return take(self, rest, rest.location + found.length, result);
}

- (BOOL)scanUpToString:(NSString*)string intoString:(NSString**)result {
  const NSRange rest = restOf(self);
  return take(self, rest, [_string rangeOfString:string options:self.caseOption range:rest].location, result);
}

- (BOOL)scanCharactersFromSet:(NSCharacterSet*)set intoString:(NSString**)result {
  return [self scanUpToCharactersFromSet:set.invertedSet intoString:result];
}

- (BOOL)scanUpToCharactersFromSet:(NSCharacterSet*)set intoString:(NSString**)result {
  const NSRange rest = restOf(self);
  return take(self, rest, [_string rangeOfCharacterFromSet:set options:0 range:rest].location, result);
}

@end
