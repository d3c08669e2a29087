// The functions of Clang's specification of ARC, which callers in other languages use as well.
#pragma once

#include <objc/runtime.h>

OBJC_EXPORT void* objc_autoreleasePoolPush(void);
OBJC_EXPORT void objc_autoreleasePoolPop(void* pool);

OBJC_EXPORT id objc_retain(id object) OBJC_ARC_UNAVAILABLE;
OBJC_EXPORT void objc_release(id object) OBJC_ARC_UNAVAILABLE;
OBJC_EXPORT id objc_autorelease(id object) OBJC_ARC_UNAVAILABLE;
OBJC_EXPORT id objc_retainAutorelease(id object) OBJC_ARC_UNAVAILABLE;
OBJC_EXPORT id objc_retainBlock(id block) OBJC_ARC_UNAVAILABLE;
OBJC_EXPORT void objc_storeStrong(id* location, id object) OBJC_ARC_UNAVAILABLE;

OBJC_EXPORT id objc_autoreleaseReturnValue(id object) OBJC_ARC_UNAVAILABLE;
OBJC_EXPORT id objc_retainAutoreleaseReturnValue(id object) OBJC_ARC_UNAVAILABLE;
OBJC_EXPORT id objc_retainAutoreleasedReturnValue(id object) OBJC_ARC_UNAVAILABLE;
OBJC_EXPORT id objc_unsafeClaimAutoreleasedReturnValue(id object) OBJC_ARC_UNAVAILABLE;

OBJC_EXPORT id objc_initWeak(id* location, id object) OBJC_ARC_UNAVAILABLE;
OBJC_EXPORT id objc_loadWeakRetained(id* location) OBJC_ARC_UNAVAILABLE;
OBJC_EXPORT void objc_copyWeak(id* to, id* from) OBJC_ARC_UNAVAILABLE;
OBJC_EXPORT void objc_moveWeak(id* to, id* from) OBJC_ARC_UNAVAILABLE;
OBJC_EXPORT void objc_destroyWeak(id* location) OBJC_ARC_UNAVAILABLE;
