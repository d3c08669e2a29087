// The compiler drivers put this before every source. In C it has only macros, so that `cc -E` can still preprocess
// any text.
#pragma once
#pragma clang system_header

#ifndef __ASSEMBLER__

// On macOS, -std=c11 hides nothing of POSIX or BSD, and _DARWIN_C_SOURCE shows all that there is.
#ifndef __cplusplus
#undef __STRICT_ANSI__
#endif
#if defined(_DARWIN_C_SOURCE) && !defined(_GNU_SOURCE)
#define _GNU_SOURCE
#endif

// Clang's own answer on Linux is always yes.
#ifdef __cplusplus
extern "C" __attribute__((visibility("default"))) int metalloid_is_available(const char*);
#define __builtin_available(...) (::metalloid_is_available(#__VA_ARGS__) != 0)
#else
#define __builtin_available(...)                                                                                       \
  __extension__({                                                                                                      \
    extern int metalloid_is_available(const char*);                                                                    \
    metalloid_is_available(#__VA_ARGS__) != 0;                                                                         \
  })
#endif

#ifdef __OBJC__
// It registers the classes of the program.
#include <objc/objc-load.h>

#define __unused __attribute__((unused))
#define __nullable _Nullable
#define __null_unspecified _Null_unspecified
// glibc has a macro of this name, which takes a list. So it becomes a keyword that is such a macro too.
#define __nonnull _Null_unspecified
#define _Null_unspecified(parameters) __attribute__((__nonnull__ parameters))

// After the @ only some expressions may come, and "c"[0] or "c"[1] is one that no operator around it can split. A
// function of the same name is told by its first word, which is no platform, and is left alone.
#define available(...) METALLOID_SECOND(METALLOID_PLATFORM_TEST(__VA_ARGS__), METALLOID_CALL, )(__VA_ARGS__)
#define METALLOID_CALL(...) available(__VA_ARGS__)
#define METALLOID_QUERY(...) encode(char)[!__builtin_available(__VA_ARGS__)]

#define METALLOID_SECOND(...) METALLOID_SECOND_(__VA_ARGS__)
#define METALLOID_SECOND_(first, second, ...) second
// A query has two arguments or more. A lone one is never pasted, as it may be a string or an operator.
#define METALLOID_PLATFORM_TEST(first, ...) __VA_OPT__(METALLOID_PLATFORM_##first)
#define METALLOID_IS_PLATFORM , METALLOID_QUERY,
#define METALLOID_PLATFORM_macOS METALLOID_IS_PLATFORM
#define METALLOID_PLATFORM_macos METALLOID_IS_PLATFORM
#define METALLOID_PLATFORM_macosx METALLOID_IS_PLATFORM
#define METALLOID_PLATFORM_macCatalyst METALLOID_IS_PLATFORM
#define METALLOID_PLATFORM_iOS METALLOID_IS_PLATFORM
#define METALLOID_PLATFORM_ios METALLOID_IS_PLATFORM
#define METALLOID_PLATFORM_tvOS METALLOID_IS_PLATFORM
#define METALLOID_PLATFORM_tvos METALLOID_IS_PLATFORM
#define METALLOID_PLATFORM_visionOS METALLOID_IS_PLATFORM
#define METALLOID_PLATFORM_watchOS METALLOID_IS_PLATFORM
#endif

#endif
