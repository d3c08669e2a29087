// Sends messages from C. Cast each function to the method's own type, with the receiver and the selector first.
#pragma once

#include <objc/runtime.h>

struct objc_super {
  __unsafe_unretained id receiver;
  __unsafe_unretained Class super_class;
};

// Clang knows these functions by their old, variadic prototypes.
#ifdef __clang__
#pragma clang diagnostic push
#pragma clang diagnostic ignored "-Wincompatible-library-redeclaration"
#endif

#if OBJC_OLD_DISPATCH_PROTOTYPES
OBJC_EXPORT id objc_msgSend(id receiver, SEL selector, ...);
OBJC_EXPORT id objc_msgSendSuper(struct objc_super* receiver, SEL selector, ...);
#else
// As on Apple silicon, these two also serve a method that returns a large structure.
OBJC_EXPORT void objc_msgSend(void);
OBJC_EXPORT void objc_msgSendSuper(void);
#endif

OBJC_EXPORT void objc_msgSend_stret(void);
OBJC_EXPORT void objc_msgSend_fpret(void);
OBJC_EXPORT void objc_msgSend_fp2ret(void);
OBJC_EXPORT void objc_msgSendSuper_stret(void);

#ifdef __clang__
#pragma clang diagnostic pop
#endif

// These take a Method in the selector's place.
OBJC_EXPORT void method_invoke(void);
OBJC_EXPORT void method_invoke_stret(void);

// The implementation of a method that a class lacks.
OBJC_EXPORT void _objc_msgForward(void);
OBJC_EXPORT void _objc_msgForward_stret(void);
