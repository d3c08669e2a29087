#include "foundation/values/date.hpp"

#import <Foundation/NSLock.h>
#import <Foundation/NSString.h>
#include <pthread.h>

using namespace metalloid::runtime;

@interface NSLock () {
@protected
  pthread_mutex_t _mutex;
}
@end

// An object starts as zeros, which are an ordinary mutex and an ordinary condition.
@implementation NSLock

- (void)dealloc {
  pthread_mutex_destroy(&_mutex);
  [_name release];
  [super dealloc];
}

- (void)lock {
  pthread_mutex_lock(&_mutex);
}

- (void)unlock {
  pthread_mutex_unlock(&_mutex);
}

- (BOOL)tryLock {
  return pthread_mutex_trylock(&_mutex) == 0;
}

- (BOOL)lockBeforeDate:(NSDate*)limit {
  const timespec deadline = timespecOf(limit);
  return pthread_mutex_timedlock(&_mutex, &deadline) == 0;
}

@end

@implementation NSRecursiveLock

- (instancetype)init {
  self = [super init];
  pthread_mutexattr_t attributes;
  pthread_mutexattr_init(&attributes);
  pthread_mutexattr_settype(&attributes, PTHREAD_MUTEX_RECURSIVE);
  pthread_mutex_init(&_mutex, &attributes);
  return self;
}

@end

@implementation NSCondition {
  pthread_mutex_t _mutex;
  pthread_cond_t _changed;
}

- (void)dealloc {
  pthread_cond_destroy(&_changed);
  pthread_mutex_destroy(&_mutex);
  [_name release];
  [super dealloc];
}

- (void)lock {
  pthread_mutex_lock(&_mutex);
}

- (void)unlock {
  pthread_mutex_unlock(&_mutex);
}

- (void)wait {
  pthread_cond_wait(&_changed, &_mutex);
}

- (BOOL)waitUntilDate:(NSDate*)limit {
  const timespec deadline = timespecOf(limit);
  return pthread_cond_timedwait(&_changed, &_mutex, &deadline) == 0;
}

- (void)signal {
  pthread_cond_signal(&_changed);
}

- (void)broadcast {
  pthread_cond_broadcast(&_changed);
}

@end

@implementation NSConditionLock {
  NSCondition* _changes;
  bool _isHeld;
}

- (instancetype)init {
  return [self initWithCondition:0];
}

- (instancetype)initWithCondition:(NSInteger)condition {
  _changes = [NSCondition new];
  _condition = condition;
  return self;
}

- (void)dealloc {
  [_changes release];
  [super dealloc];
}

// A null condition stands for any.
- (BOOL)acquireWhen:(const NSInteger*)condition before:(NSDate*)limit {
  const auto isFree = [&] { return !_isHeld && (!condition || *condition == _condition); };
  [_changes lock];
  while (!isFree() && [_changes waitUntilDate:limit]) {
  }
  const bool isAcquired = isFree();
  _isHeld |= isAcquired;
  [_changes unlock];
  return isAcquired;
}

- (void)lock {
  [self acquireWhen:nullptr before:NSDate.distantFuture];
}

- (BOOL)tryLock {
  return [self acquireWhen:nullptr before:NSDate.distantPast];
}

- (BOOL)tryLockWhenCondition:(NSInteger)condition {
  return [self acquireWhen:&condition before:NSDate.distantPast];
}

- (void)lockWhenCondition:(NSInteger)condition {
  [self acquireWhen:&condition before:NSDate.distantFuture];
}

- (BOOL)lockWhenCondition:(NSInteger)condition beforeDate:(NSDate*)limit {
  return [self acquireWhen:&condition before:limit];
}

- (void)unlock {
  [self unlockWithCondition:_condition];
}

- (void)unlockWithCondition:(NSInteger)condition {
  [_changes lock];
  _condition = condition;
  _isHeld = false;
  [_changes broadcast];
  [_changes unlock];
}

@end
