#pragma once

#include <objc/NSObject.h>

// The types of a method. Its first two arguments are the receiver and the selector.
OBJC_VISIBLE @interface NSMethodSignature : NSObject

+ (NSMethodSignature*)signatureWithObjCTypes:(const char*)types;

@property(readonly) NSUInteger numberOfArguments;
@property(readonly) NSUInteger frameLength;
@property(readonly) const char* methodReturnType;
@property(readonly) NSUInteger methodReturnLength;

- (const char*)getArgumentTypeAtIndex:(NSUInteger)index;
- (BOOL)isOneway;

@end
