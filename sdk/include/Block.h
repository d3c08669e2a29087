// Moves blocks to the heap, and counts their references there.
#pragma once

#include <objc/objc-api.h>

OBJC_EXPORT void* _Block_copy(const void* block);
OBJC_EXPORT void _Block_release(const void* block);

// The compiler uses these.
OBJC_EXPORT void _Block_object_assign(void* destination, const void* object, int kind);
OBJC_EXPORT void _Block_object_dispose(const void* object, int kind);
OBJC_EXPORT void* _NSConcreteGlobalBlock[32];
OBJC_EXPORT void* _NSConcreteStackBlock[32];

#define Block_copy(...) ((__typeof__(__VA_ARGS__))_Block_copy((const void*)(__VA_ARGS__)))
#define Block_release(...) _Block_release((const void*)(__VA_ARGS__))
