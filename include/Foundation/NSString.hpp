#pragma once

#include "NSObject.hpp"

namespace NS {

enum StringEncoding : UInteger {
  ASCIIStringEncoding = 1,
  JapaneseEUCStringEncoding = 3,
  UTF8StringEncoding = 4,
  ISOLatin1StringEncoding = 5,
  ShiftJISStringEncoding = 8,
  ISOLatin2StringEncoding = 9,
  UnicodeStringEncoding = 10,
  WindowsCP1251StringEncoding = 11,
  WindowsCP1252StringEncoding = 12,
  WindowsCP1250StringEncoding = 15,
  MacOSRomanStringEncoding = 30,
  UTF16StringEncoding = UnicodeStringEncoding,
  UTF16BigEndianStringEncoding = 0x90000100,
  UTF16LittleEndianStringEncoding = 0x94000100,
  UTF32StringEncoding = 0x8c000100,
  UTF32BigEndianStringEncoding = 0x98000100,
  UTF32LittleEndianStringEncoding = 0x9c000100
};

using StringCompareOptions = UInteger;
enum : StringCompareOptions {
  CaseInsensitiveSearch = 1,
  LiteralSearch = 2,
  BackwardsSearch = 4,
  AnchoredSearch = 8,
  NumericSearch = 64,
  RegularExpressionSearch = 1024
};

using unichar = unsigned short;

// Immutable. Lengths and indices count UTF-16 code units.
class METALLOID_API String : public Copying<String> {
public:
  static String* string();
  static String* string(const String* other);
  static String* string(const char* text, StringEncoding encoding);

  static String* alloc();
  String* init();
  String* init(const String* other);
  String* init(const char* text, StringEncoding encoding);
  String* init(void* bytes, UInteger length, StringEncoding encoding, bool freeBuffer);

  unichar character(UInteger index) const;
  UInteger length() const;
  const char* cString(StringEncoding encoding) const;
  const char* utf8String() const;
  UInteger lengthOfBytes(StringEncoding encoding) const;
  UInteger maximumLengthOfBytes(StringEncoding encoding) const;
  const char* fileSystemRepresentation() const;

  bool isEqualToString(const String* other) const;
  ComparisonResult caseInsensitiveCompare(const String* other) const;
  Range rangeOfString(const String* part, StringCompareOptions options) const;
  String* stringByAppendingString(const String* other) const;
};

} // namespace NS

namespace Metalloid {

// For MTLSTR: a new string that no number of releases ends.
METALLOID_API NS::String* constantString(const char* text);

} // namespace Metalloid

// A string that lasts as long as the program.
#define MTLSTR(literal)                                                                                                \
  ([] {                                                                                                                \
    static NS::String* const constant = ::Metalloid::constantString("" literal "");                                    \
    return constant;                                                                                                   \
  }())
