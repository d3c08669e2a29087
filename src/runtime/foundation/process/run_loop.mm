#include "objc/dispatch/main_queue.hpp"

#include <CoreFoundation/CFString.h>
#import <Foundation/NSRunLoop.h>
#import <Foundation/NSString.h>
#import <Foundation/NSThread.h>

#include <atomic>
#include <cmath>

namespace {

std::atomic<bool> isStopping;

} // namespace

NSRunLoopMode const NSDefaultRunLoopMode = @"kCFRunLoopDefaultMode";
const CFRunLoopMode kCFRunLoopDefaultMode = CFSTR("kCFRunLoopDefaultMode");

CFRunLoopRef CFRunLoopGetMain() { return [NSRunLoop.mainRunLoop getCFRunLoop]; }
CFRunLoopRef CFRunLoopGetCurrent() { return [NSRunLoop.currentRunLoop getCFRunLoop]; }
void CFRunLoopRun() { CFRunLoopRunInMode(kCFRunLoopDefaultMode, INFINITY, false); }

CFRunLoopRunResult CFRunLoopRunInMode(CFRunLoopMode /*mode*/, CFTimeInterval seconds, Boolean returnsAfterWork) {
  using Clock = std::chrono::steady_clock;
  if (!NSThread.isMainThread) return kCFRunLoopRunFinished;
  constexpr double century = 3.2e9;
  const std::chrono::duration<double> span(std::fmin(std::fmax(seconds, 0), century));
  const Clock::time_point deadline = Clock::now() + std::chrono::duration_cast<Clock::duration>(span);
  while (!isStopping.exchange(false)) {
    const bool hasWorked = metalloid::dispatch::runMainQueue(deadline);
    if (isStopping) continue;
    if (hasWorked && returnsAfterWork) return kCFRunLoopRunHandledSource;
    if (Clock::now() >= deadline) return kCFRunLoopRunTimedOut;
  }
  return kCFRunLoopRunStopped;
}

void CFRunLoopStop(CFRunLoopRef loop) {
  if (loop != CFRunLoopGetMain()) return;
  isStopping = true;
  metalloid::dispatch::wakeMainQueue();
}

@implementation NSRunLoop

+ (NSRunLoop*)mainRunLoop {
  static NSRunLoop* const loop = [NSRunLoop new];
  return loop;
}

+ (NSRunLoop*)currentRunLoop {
  static NSRunLoop* const idle = [NSRunLoop new];
  return NSThread.isMainThread ? self.mainRunLoop : idle;
}

- (CFRunLoopRef)getCFRunLoop {
  return reinterpret_cast<CFRunLoopRef>(self);
}

- (void)run {
  [self runUntilDate:NSDate.distantFuture];
}

- (void)runUntilDate:(NSDate*)limit {
  while ([self runMode:NSDefaultRunLoopMode beforeDate:limit] && limit.timeIntervalSinceNow > 0) {
  }
}

- (BOOL)runMode:(NSRunLoopMode)mode beforeDate:(NSDate*)limit {
  return CFRunLoopRunInMode(kCFRunLoopDefaultMode, limit.timeIntervalSinceNow, true) != kCFRunLoopRunFinished;
}

@end
