// The main thread's run loop runs the blocks of the main queue. Another thread's has nothing to run, and ends at once.
#pragma once

#include <CoreFoundation/CFDate.h>

typedef struct CF_BRIDGED_TYPE(id) __CFRunLoop* CFRunLoopRef;
typedef CFStringRef CFRunLoopMode;

typedef CF_ENUM(SInt32, CFRunLoopRunResult) {
  kCFRunLoopRunFinished = 1,
  kCFRunLoopRunStopped,
  kCFRunLoopRunTimedOut,
  kCFRunLoopRunHandledSource
};

CF_EXPORT const CFRunLoopMode kCFRunLoopDefaultMode;

CF_EXPORT CFRunLoopRef CFRunLoopGetMain(void);
CF_EXPORT CFRunLoopRef CFRunLoopGetCurrent(void);
CF_EXPORT void CFRunLoopRun(void);
CF_EXPORT CFRunLoopRunResult CFRunLoopRunInMode(CFRunLoopMode mode, CFTimeInterval seconds, Boolean returnsAfterWork);
CF_EXPORT void CFRunLoopStop(CFRunLoopRef loop);
