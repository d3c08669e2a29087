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

// Clang's own answer on Linux is always yes. The drivers turn @available into this too.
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
#endif

#endif
