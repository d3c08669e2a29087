// The macros that the runtime's headers share.
#pragma once

#ifdef __cplusplus
#define OBJC_EXTERN extern "C"
#else
#define OBJC_EXTERN extern
#endif

#define OBJC_VISIBLE __attribute__((visibility("default")))
#define OBJC_EXPORT OBJC_EXTERN OBJC_VISIBLE
#define OBJC_IMPORT extern
#define OBJC_INLINE __inline
#define OBJC_NORETURN __attribute__((noreturn))
#define OBJC_API_VERSION 2

#ifdef __OBJC__
#define OBJC_ROOT_CLASS __attribute__((objc_root_class))
#define OBJC_RETURNS_RETAINED __attribute__((ns_returns_retained))
#else
#define OBJC_RETURNS_RETAINED
#endif

#define OBJC_ARC_UNAVAILABLE
#ifdef __has_feature
#if __has_feature(objc_arc)
#undef OBJC_ARC_UNAVAILABLE
#define OBJC_ARC_UNAVAILABLE __attribute__((unavailable("not available in automatic reference counting mode")))
#endif
#endif

// Clang defines these for Objective-C alone, and the last only under ARC.
#ifndef __unsafe_unretained
#define __unsafe_unretained
#endif
#ifndef __strong
#define __strong
#endif
#ifndef __autoreleasing
#define __autoreleasing
#endif
