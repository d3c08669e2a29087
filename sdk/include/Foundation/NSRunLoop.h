#pragma once

#include <CoreFoundation/CFRunLoop.h>
#import <Foundation/NSDate.h>

typedef NSString* NSRunLoopMode;
FOUNDATION_EXPORT NSRunLoopMode const NSDefaultRunLoopMode;

@interface NSRunLoop : NSObject
@property(class, readonly, strong) NSRunLoop* mainRunLoop;
@property(class, readonly, strong) NSRunLoop* currentRunLoop;
- (CFRunLoopRef)getCFRunLoop;
- (void)run;
- (void)runUntilDate:(NSDate*)limit;
- (BOOL)runMode:(NSRunLoopMode)mode beforeDate:(NSDate*)limit;
@end
