#pragma once

#include "NSObject.hpp"

namespace NS {

enum StringEncoding : UInteger { ASCIIStringEncoding = 1, UTF8StringEncoding = 4 };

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
  const char* fileSystemRepresentation() const;

  bool isEqualToString(const String* other) const;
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
