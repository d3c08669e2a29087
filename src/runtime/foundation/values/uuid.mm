#include "foundation/ids.hpp"

#import <Foundation/NSUUID.h>
#include <fmt/ranges.h>
#include <sys/random.h>

#include <charconv>

using namespace metalloid::runtime;

@implementation NSUUID {
  std::array<unsigned char, 16> _bytes;
}

+ (instancetype)UUID {
  return [[self new] autorelease];
}

// Version 4 of RFC 4122.
- (instancetype)init {
  if (getentropy(_bytes.data(), _bytes.size()) != 0) return abandon(self);
  _bytes[6] = (_bytes[6] & 0x0F) | 0x40;
  _bytes[8] = (_bytes[8] & 0x3F) | 0x80;
  return self;
}

- (instancetype)initWithUUIDBytes:(const unsigned char*)bytes {
  if (bytes) std::copy_n(bytes, _bytes.size(), _bytes.begin());
  return self;
}

- (instancetype)initWithUUIDString:(NSString*)string {
  std::string digits(textOf(string));
  std::erase(digits, '-');
  digits.resize(2 * _bytes.size());
  for (size_t i = 0; i < _bytes.size(); ++i) std::from_chars(&digits[2 * i], &digits[2 * i] + 2, _bytes[i], 16);
  return [self.UUIDString caseInsensitiveCompare:string] == NSOrderedSame ? self : abandon(self);
}

- (void)getUUIDBytes:(unsigned char*)bytes {
  std::ranges::copy(_bytes, bytes);
}

- (NSString*)UUIDString {
  std::string text = fmt::format("{:02X}", fmt::join(_bytes, ""));
  for (const size_t place : {8, 13, 18, 23}) text.insert(place, "-");
  return stringWith(text);
}

- (NSString*)description {
  return self.UUIDString;
}

- (id)copyWithZone:(NSZone*)zone {
  return [self retain];
}

- (NSUInteger)hash {
  return self.UUIDString.hash;
}

- (BOOL)isEqual:(id)other {
  return [other isKindOfClass:NSUUID.class] && static_cast<NSUUID*>(other)->_bytes == _bytes;
}

@end
