// The macros, types and functions that all of Foundation uses.
#pragma once

#include <CoreFoundation/CFBase.h>
#import <objc/NSObject.h>

#include <limits.h>
#include <stdarg.h>

#define FOUNDATION_EXPORT CF_EXPORT
#define FOUNDATION_EXTERN CF_EXPORT
#define FOUNDATION_IMPORT CF_EXPORT
#define FOUNDATION_STATIC_INLINE CF_INLINE
#define NS_INLINE CF_INLINE

#define NS_ENUM(...) CF_ENUM(__VA_ARGS__)
#define NS_CLOSED_ENUM(Type, Name) CF_ENUM(Type, Name)
#define NS_OPTIONS(Type, Name) CF_OPTIONS(Type, Name)
#define NS_ERROR_ENUM(domain, Name) CF_ENUM(NSInteger, Name)

#define NS_ASSUME_NONNULL_BEGIN CF_ASSUME_NONNULL_BEGIN
#define NS_ASSUME_NONNULL_END CF_ASSUME_NONNULL_END
#define NS_HEADER_AUDIT_BEGIN(...) NS_ASSUME_NONNULL_BEGIN
#define NS_HEADER_AUDIT_END(...) NS_ASSUME_NONNULL_END

#define NS_UNAVAILABLE __attribute__((unavailable))
#define NS_REQUIRES_SUPER __attribute__((objc_requires_super))
#define NS_REQUIRES_NIL_TERMINATION __attribute__((sentinel(0, 1)))
#define NS_RETURNS_RETAINED __attribute__((ns_returns_retained))
#define NS_RETURNS_NOT_RETAINED __attribute__((ns_returns_not_retained))
#define NS_RETURNS_INNER_POINTER __attribute__((objc_returns_inner_pointer))
#define NS_RELEASES_ARGUMENT __attribute__((ns_consumed))
#define NS_ROOT_CLASS __attribute__((objc_root_class))
#define NS_NOESCAPE __attribute__((noescape))
#define NS_WARN_UNUSED_RESULT __attribute__((warn_unused_result))
#define NS_NONATOMIC_IOSONLY atomic

#if __has_feature(objc_arc)
#define NS_VALID_UNTIL_END_OF_SCOPE __attribute__((objc_precise_lifetime))
#define NS_AUTOMATED_REFCOUNT_UNAVAILABLE NS_UNAVAILABLE
#else
#define NS_VALID_UNTIL_END_OF_SCOPE
#define NS_AUTOMATED_REFCOUNT_UNAVAILABLE
#endif

// int64_t is a long here and a long long on macOS, so a check would warn of formats that are right on both.
#define NS_FORMAT_FUNCTION(format, arguments)
#define NS_FORMAT_ARGUMENT(format)

// These matter only to Swift, or to older systems.
#define NS_AVAILABLE(...)
#define NS_AVAILABLE_MAC(...)
#define NS_AVAILABLE_IOS(...)
#define NS_CLASS_AVAILABLE(...)
#define NS_ENUM_AVAILABLE(...)
#define NS_DEPRECATED(...)
#define NS_REFINED_FOR_SWIFT
#define NS_STRING_ENUM
#define NS_EXTENSIBLE_STRING_ENUM
#define NS_TYPED_ENUM
#define NS_TYPED_EXTENSIBLE_ENUM
#define NS_SWIFT_NAME(...)
#define NS_SWIFT_NOTHROW
#define NS_SWIFT_SENDABLE
#define NS_SWIFT_UNAVAILABLE(...)

// Each argument is evaluated once. The counter keeps the names of nested uses apart.
#define METALLOID_PICK(left, relation, right, number) METALLOID_PICK_NUMBERED(left, relation, right, number)
#define METALLOID_PICK_NUMBERED(left, relation, right, number)                                                         \
  __extension__({                                                                                                      \
    __typeof__(left) first##number = (left);                                                                           \
    __typeof__(right) second##number = (right);                                                                        \
    first##number relation second##number ? first##number : second##number;                                            \
  })
#ifndef MIN
#define MIN(left, right) METALLOID_PICK(left, <, right, __COUNTER__)
#endif
#ifndef MAX
#define MAX(left, right) METALLOID_PICK(left, >, right, __COUNTER__)
#endif
#ifndef ABS
#define ABS(value)                                                                                                     \
  __extension__({                                                                                                      \
    __typeof__(value) metalloidValue = (value);                                                                        \
    metalloidValue < 0 ? -metalloidValue : metalloidValue;                                                             \
  })
#endif

@class NSString, Protocol;

static const NSInteger NSNotFound = LONG_MAX;

typedef double NSTimeInterval;

typedef NS_ENUM(NSInteger, NSComparisonResult) { NSOrderedAscending = -1, NSOrderedSame, NSOrderedDescending };
typedef NSComparisonResult (^NSComparator)(id left, id right);

typedef NS_OPTIONS(NSUInteger, NSEnumerationOptions) { NSEnumerationConcurrent = 1, NSEnumerationReverse = 2 };
typedef NS_OPTIONS(NSUInteger, NSSortOptions) { NSSortConcurrent = 1, NSSortStable = 16 };

typedef NS_ENUM(NSInteger, NSQualityOfService) {
  NSQualityOfServiceDefault = -1,
  NSQualityOfServiceBackground = 0x09,
  NSQualityOfServiceUtility = 0x11,
  NSQualityOfServiceUserInitiated = 0x19,
  NSQualityOfServiceUserInteractive = 0x21
};

FOUNDATION_EXPORT NSString* NSStringFromClass(Class type);
FOUNDATION_EXPORT Class NSClassFromString(NSString* name);
FOUNDATION_EXPORT NSString* NSStringFromSelector(SEL selector);
FOUNDATION_EXPORT SEL NSSelectorFromString(NSString* name);
FOUNDATION_EXPORT NSString* NSStringFromProtocol(Protocol* protocol);
FOUNDATION_EXPORT Protocol* NSProtocolFromString(NSString* name);

FOUNDATION_EXPORT void NSLog(NSString* format, ...);
FOUNDATION_EXPORT void NSLogv(NSString* format, va_list arguments);
