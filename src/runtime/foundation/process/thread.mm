#include "support/thread.hpp"

#include "foundation/ids.hpp"
#include "foundation/values/date.hpp"

#import <Foundation/NSArray.h>
#import <Foundation/NSThread.h>
#include <execinfo.h>

using namespace metalloid::runtime;

namespace {

enum class Stage { New, Executing, Finished };

struct Current {
  Ref<NS::Object> thread;
};

} // namespace

@implementation NSThread {
  void (^_body)();
  std::atomic<Stage> _stage;
  std::atomic<bool> _isCancelled;
}

+ (NSThread*)newForRunningThread {
  NSThread* thread = [NSThread new];
  thread->_stage = Stage::Executing;
  return thread;
}

+ (NSThread*)mainThread {
  static NSThread* const thread = [self newForRunningThread];
  return thread;
}

+ (NSThread*)currentThread {
  if (self.isMainThread) return self.mainThread;
  Ref<NS::Object>& thread = metalloid::ofThisThread<Current>().thread;
  if (!thread) thread = NS::TransferPtr(asHandle([self newForRunningThread]));
  return asId(thread);
}

+ (BOOL)isMainThread {
  return gettid() == getpid();
}

+ (NSArray<NSString*>*)callStackSymbols {
  std::array<void*, 128> frames{};
  const int count = backtrace(frames.data(), frames.size());
  const std::unique_ptr<char*, decltype(&std::free)> names(backtrace_symbols(frames.data(), count), std::free);
  NSMutableArray* lines = [NSMutableArray array];
  for (int i = 1; names && i < count; ++i) [lines addObject:stringWith(fmt::format("{:<4}{}", i - 1, names.get()[i]))];
  return lines;
}

+ (void)detachNewThreadWithBlock:(void (^)())block {
  [[[[self alloc] initWithBlock:block] autorelease] start];
}

+ (void)detachNewThreadSelector:(SEL)selector toTarget:(id)target withObject:(id)argument {
  [[[[self alloc] initWithTarget:target selector:selector object:argument] autorelease] start];
}

+ (void)sleepForTimeInterval:(NSTimeInterval)seconds {
  @autoreleasepool {
    [self sleepUntilDate:[NSDate dateWithTimeIntervalSinceNow:seconds]];
  }
}

+ (void)sleepUntilDate:(NSDate*)date {
  const timespec deadline = timespecOf(date);
  while (clock_nanosleep(CLOCK_REALTIME, TIMER_ABSTIME, &deadline, nullptr) == EINTR) {
  }
}

- (instancetype)init {
  _threadDictionary = [NSMutableDictionary new];
  _qualityOfService = NSQualityOfServiceDefault;
  return self;
}

- (instancetype)initWithBlock:(void (^)())block {
  _body = [notNil(block, "block") copy];
  return [self init];
}

- (instancetype)initWithTarget:(id)target selector:(SEL)selector object:(id)argument {
  return [self initWithBlock:^{
    [target performSelector:selector withObject:argument];
  }];
}

- (void)dealloc {
  [_body release];
  [_name release];
  [_threadDictionary release];
  [super dealloc];
}

- (void)start {
  if (Stage expected = Stage::New; !_stage.compare_exchange_strong(expected, Stage::Executing))
    raiseException(NSInvalidArgumentException, "attempt to start the thread again");
  const auto run = [](void* object) -> void* {
    NSThread* thread = static_cast<NSThread*>(object);
    metalloid::ofThisThread<Current>().thread = NS::TransferPtr(asHandle(thread));
    @autoreleasepool {
      if (!thread.cancelled) [thread main];
      [std::exchange(thread->_body, nil) release];
    }
    thread->_stage = Stage::Finished;
    return nullptr;
  };
  pthread_attr_t attributes;
  pthread_attr_init(&attributes);
  pthread_attr_setdetachstate(&attributes, PTHREAD_CREATE_DETACHED);
  if (_stackSize > 0) pthread_attr_setstacksize(&attributes, _stackSize);
  pthread_t started{};
  const int problem = pthread_create(&started, &attributes, run, [self retain]);
  pthread_attr_destroy(&attributes);
  if (problem == 0) return;
  _stage = Stage::New;
  [self release];
  raiseException(NSInternalInconsistencyException,
                 "no thread can be started: " + std::generic_category().message(problem));
}

- (void)main {
  if (_body) _body();
}

- (void)cancel {
  _isCancelled = true;
}

- (BOOL)isMainThread {
  return self == NSThread.mainThread;
}

- (BOOL)isExecuting {
  return _stage == Stage::Executing;
}

- (BOOL)isFinished {
  return _stage == Stage::Finished;
}

- (BOOL)isCancelled {
  return _isCancelled;
}

@end

@implementation NSObject (NSThreads)

- (void)performSelectorInBackground:(SEL)selector withObject:(id)argument {
  [NSThread detachNewThreadSelector:selector toTarget:self withObject:argument];
}

@end
