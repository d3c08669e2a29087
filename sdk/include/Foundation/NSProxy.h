#pragma once

#include <objc/NSObject.h>

// A root class for objects that stand for others. A subclass defines the two methods that forward.
OBJC_ROOT_CLASS OBJC_VISIBLE @interface NSProxy<NSObject> { Class isa; }

+ (id)alloc;
+ (id)allocWithZone:(struct _NSZone*)zone;
+ (Class)class;
+ (BOOL)respondsToSelector:(SEL)selector;
- (void)dealloc;

- (NSMethodSignature*)methodSignatureForSelector:(SEL)selector;
- (void)forwardInvocation:(NSInvocation*)invocation;

@end
