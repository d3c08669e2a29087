// The root class, and the protocol that every object follows.
#pragma once

#include <objc/NSObjCRuntime.h>

#ifdef __OBJC__

@class NSInvocation, NSMethodSignature, NSString, Protocol;
struct _NSZone;

@protocol NSObject

@property(readonly) NSUInteger hash;
@property(readonly) Class superclass;
@property(readonly, copy) NSString* description;

- (BOOL)isEqual:(id)object;
- (Class)class;
- (instancetype)self;

- (BOOL)isProxy;
- (BOOL)isKindOfClass:(Class)cls;
- (BOOL)isMemberOfClass:(Class)cls;
- (BOOL)conformsToProtocol:(Protocol*)protocol;
- (BOOL)respondsToSelector:(SEL)selector;

- (id)performSelector:(SEL)selector;
- (id)performSelector:(SEL)selector withObject:(id)object;
- (id)performSelector:(SEL)selector withObject:(id)first withObject:(id)second;

- (instancetype)retain OBJC_ARC_UNAVAILABLE;
- (oneway void)release OBJC_ARC_UNAVAILABLE;
- (instancetype)autorelease OBJC_ARC_UNAVAILABLE;
- (NSUInteger)retainCount OBJC_ARC_UNAVAILABLE;
- (struct _NSZone*)zone OBJC_ARC_UNAVAILABLE;

@optional
@property(readonly, copy) NSString* debugDescription;

@end

OBJC_ROOT_CLASS OBJC_VISIBLE @interface NSObject<NSObject> { Class isa; }

+ (void)load;
+ (void)initialize;

+ (instancetype)new;
+ (instancetype)alloc;
+ (instancetype)allocWithZone:(struct _NSZone*)zone;
- (instancetype)init NS_DESIGNATED_INITIALIZER;
- (void)dealloc;

// These send copyWithZone: and mutableCopyWithZone:, which a subclass defines.
- (id)copy;
- (id)mutableCopy;
+ (id)copyWithZone:(struct _NSZone*)zone OBJC_ARC_UNAVAILABLE;
+ (id)mutableCopyWithZone:(struct _NSZone*)zone OBJC_ARC_UNAVAILABLE;

+ (Class)class;
+ (Class)superclass;
+ (NSUInteger)hash;
+ (NSString*)description;
+ (NSString*)debugDescription;
+ (BOOL)isSubclassOfClass:(Class)cls;
+ (BOOL)conformsToProtocol:(Protocol*)protocol;
+ (BOOL)instancesRespondToSelector:(SEL)selector;

- (IMP)methodForSelector:(SEL)selector;
+ (IMP)instanceMethodForSelector:(SEL)selector;
- (NSMethodSignature*)methodSignatureForSelector:(SEL)selector;
+ (NSMethodSignature*)instanceMethodSignatureForSelector:(SEL)selector;

// A message that has no method is offered to these, in this order. The last raises NSInvalidArgumentException.
+ (BOOL)resolveClassMethod:(SEL)selector;
+ (BOOL)resolveInstanceMethod:(SEL)selector;
- (id)forwardingTargetForSelector:(SEL)selector;
- (void)forwardInvocation:(NSInvocation*)invocation;
- (void)doesNotRecognizeSelector:(SEL)selector;

// A class that keeps its own count answers these for weak references.
- (BOOL)allowsWeakReference;
- (BOOL)retainWeakReference;

@end

#endif
