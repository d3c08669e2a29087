// What @throw and @catch call.
#pragma once

#include <objc/objc.h>

typedef void (*objc_uncaught_exception_handler)(id exception);
typedef id (*objc_exception_preprocessor)(id exception);

OBJC_EXPORT OBJC_NORETURN void objc_exception_throw(id exception);
OBJC_EXPORT OBJC_NORETURN void objc_exception_rethrow(void);
OBJC_EXPORT OBJC_NORETURN void objc_terminate(void);
OBJC_EXPORT id objc_begin_catch(void* record);
OBJC_EXPORT void objc_end_catch(void);

// Each returns the function that it replaces.
OBJC_EXPORT objc_uncaught_exception_handler objc_setUncaughtExceptionHandler(objc_uncaught_exception_handler handler);
OBJC_EXPORT objc_exception_preprocessor objc_setExceptionPreprocessor(objc_exception_preprocessor preprocessor);
