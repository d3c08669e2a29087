// What Foundation's Objective-C classes share: casts between ids and handles, and ways to fail.
#pragma once

#include "foundation/values.hpp"

#import <Foundation/NSException.h>

namespace metalloid::runtime {

template <class Public = NS::Object> Public* asHandle(id object) { return reinterpret_cast<Public*>(object); }
inline id asId(const NS::Object* object) { return reinterpret_cast<id>(const_cast<NS::Object*>(object)); }
template <class Public> id asId(const Ref<Public>& object) { return asId(object.get()); }

template <class Public = NS::Object> Ref<Public> hold(id object) { return retained(asHandle<Public>(object)); }
template <class Public = NS::Object> Ref<Public> holdCopy(id object) {
  return NS::TransferPtr(asHandle<Public>([object copy]));
}

template <class Public> id autoreleasedId(Ref<Public> object) { return asId(autoreleased(std::move(object))); }

// The end of an `init` that failed.
inline id abandon(id object) {
  [object release];
  return nil;
}

// The reason names the method that calls this.
[[noreturn]] void raiseException(NSExceptionName name, std::string_view cause, const char* call = __builtin_FUNCTION());

template <class Pointer> Pointer notNil(Pointer argument, const char* what, const char* call = __builtin_FUNCTION()) {
  if (!argument) raiseException(NSInvalidArgumentException, fmt::format("{} cannot be nil", what), call);
  return argument;
}

// These raise NSRangeException unless their argument lies among `count` elements.
NSUInteger checkedIndex(NSUInteger index, NSUInteger count, const char* call = __builtin_FUNCTION());
NSRange checkedRange(NSRange range, NSUInteger count, const char* call = __builtin_FUNCTION());

inline constexpr NSRange noRange = {NSNotFound, 0};

template <class T> NSComparisonResult order(const T& left, const T& right) {
  return left < right ? NSOrderedAscending : right < left ? NSOrderedDescending : NSOrderedSame;
}

// Empty for nil. An object that is no string raises an exception.
TextView viewOf(NSString* string);
inline std::string_view textOf(NSString* string) { return viewOf(string).utf8; }

inline NSString* stringWith(Text text) { return autoreleasedId(make<NS::String>(std::move(text))); }
inline NSString* stringWith(std::string_view utf8) { return stringWith(Text(utf8)); }

NSData* dataWith(std::string_view bytes);
std::string_view bytesOf(NSData* data);

} // namespace metalloid::runtime

// NOLINTBEGIN(bugprone-macro-parentheses): the arguments are names

// Declares `name`, the arguments after `last`, until the end of the scope.
#define METALLOID_VARIADIC(name, last)                                                                                 \
  va_list name;                                                                                                        \
  va_start(name, last);                                                                                                \
  const auto end##name = [](va_list* list) { va_end(*list); };                                                         \
  const std::unique_ptr<va_list, decltype(end##name)> ending##name(&name, end##name)

// NOLINTEND(bugprone-macro-parentheses)
