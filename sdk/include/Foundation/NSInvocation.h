#pragma once

#include <Foundation/NSMethodSignature.h>

// A message as an object. Arguments 0 and 1 are the target and the selector.
OBJC_VISIBLE @interface NSInvocation : NSObject

+ (NSInvocation*)invocationWithMethodSignature:(NSMethodSignature*)signature;

@property(readonly, retain) NSMethodSignature* methodSignature;
@property(assign) id target;
@property SEL selector;
@property(readonly) BOOL argumentsRetained;

// From now on the invocation keeps its objects, and copies of its blocks and C strings.
- (void)retainArguments;

- (void)getArgument:(void*)value atIndex:(NSInteger)index;
- (void)setArgument:(void*)value atIndex:(NSInteger)index;
- (void)getReturnValue:(void*)value;
- (void)setReturnValue:(void*)value;

- (void)invoke;
- (void)invokeWithTarget:(id)target;
- (void)invokeUsingIMP:(IMP)implementation;

@end
