// The macros that declare enumerations and annotate declarations.
#pragma once

#include <Availability.h>
#include <TargetConditionals.h>

#if defined(__OBJC__)
#define METALLOID_NAMED_ENUM(Type, Name)                                                                               \
  enum Name : Type Name;                                                                                               \
  enum Name : Type
#else
#define METALLOID_NAMED_ENUM(Type, Name)                                                                               \
  Type Name;                                                                                                           \
  METALLOID_UNNAMED_ENUM(Type)
#endif

#if defined(__OBJC__) || defined(__cplusplus)
#define METALLOID_UNNAMED_ENUM(Type) enum : Type
#else
#define METALLOID_UNNAMED_ENUM(Type) enum
#endif

#define METALLOID_THIRD(first, second, third, ...) third
#define CF_ENUM(...) METALLOID_THIRD(__VA_ARGS__, METALLOID_NAMED_ENUM, METALLOID_UNNAMED_ENUM, )(__VA_ARGS__)

// In C++ the union of two enumerators is an integer, so the type must be one too.
#ifdef __cplusplus
#define CF_OPTIONS(Type, Name)                                                                                         \
  Type Name;                                                                                                           \
  METALLOID_UNNAMED_ENUM(Type)
#define CF_EXTERN_C_BEGIN extern "C" {
#define CF_EXTERN_C_END }
#define CF_EXPORT extern "C" __attribute__((visibility("default")))
#else
#define CF_OPTIONS(Type, Name) METALLOID_NAMED_ENUM(Type, Name)
#define CF_EXTERN_C_BEGIN
#define CF_EXTERN_C_END
#define CF_EXPORT extern __attribute__((visibility("default")))
#endif

#define CF_INLINE static __inline__ __attribute__((unused))

#ifdef __clang__
#define CF_BRIDGED_TYPE(Class) __attribute__((objc_bridge(Class)))
#define CF_RETURNS_RETAINED __attribute__((cf_returns_retained))
#define CF_RETURNS_NOT_RETAINED __attribute__((cf_returns_not_retained))
#define CF_CONSUMED __attribute__((cf_consumed))
#define CF_ASSUME_NONNULL_BEGIN _Pragma("clang assume_nonnull begin")
#define CF_ASSUME_NONNULL_END _Pragma("clang assume_nonnull end")
#else
#define CF_BRIDGED_TYPE(Class)
#define CF_RETURNS_RETAINED
#define CF_RETURNS_NOT_RETAINED
#define CF_CONSUMED
#define CF_ASSUME_NONNULL_BEGIN
#define CF_ASSUME_NONNULL_END
#endif
