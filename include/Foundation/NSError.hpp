#pragma once

#include "NSObject.hpp"

namespace NS {

class Dictionary;

using ErrorDomain = String*;
using ErrorUserInfoKey = String*;

METALLOID_API extern String* const CocoaErrorDomain;
METALLOID_API extern String* const POSIXErrorDomain;
METALLOID_API extern String* const LocalizedDescriptionKey;
METALLOID_API extern String* const LocalizedFailureReasonErrorKey;
METALLOID_API extern String* const LocalizedRecoverySuggestionErrorKey;

class METALLOID_API Error : public Copying<Error> {
public:
  static Error* error(ErrorDomain domain, Integer code, Dictionary* userInfo);

  static Error* alloc();
  Error* init();
  Error* init(ErrorDomain domain, Integer code, Dictionary* userInfo);

  Integer code() const;
  ErrorDomain domain() const;
  Dictionary* userInfo() const;

  String* localizedDescription() const;
  String* localizedFailureReason() const;
  String* localizedRecoverySuggestion() const;
};

} // namespace NS
