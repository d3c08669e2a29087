#include "check.h"

#include <objc/objc-sync.h>

#include <signal.h>
#include <stdio.h>
#include <sys/resource.h>
#include <sys/wait.h>

@interface Mishap : NSException
@end

@implementation Mishap
@end

static void handle(id thrown) {
  @try {
    if (thrown) @throw thrown;
    note("none");
  } @catch (Mishap* mishap) {
    note("mishap");
  } @catch (NSException* exception) {
    note(exception == thrown ? "exception" : "another");
  } @catch (id other) {
    note("other");
  } @finally {
    note("finally");
  }
}

static int leaveEarly(void) {
  @try {
    return 1;
  } @finally {
    note("finally");
  }
}

static void lastWords(NSException* exception) { fprintf(stderr, "handled %s\n", exception.name.UTF8String); }

TEST(TheFirstClauseThatMatchesCatches) {
  handle([Mishap exceptionWithName:@"a" reason:nil userInfo:nil]);
  handle([NSException exceptionWithName:@"a" reason:nil userInfo:nil]);
  handle(@"a string");
  handle(nil);
  CHECK_NOTES("mishap finally exception finally other finally none finally");
  CHECK(leaveEarly() == 1);
  CHECK_NOTES("finally");
}

TEST(AnExceptionIsThrownAgainOrReplaced) {
  CHECK(raises(@"second", "why", ^{
    @try {
      @try {
        [NSException raise:@"first" format:@"because"];
      } @catch (Mishap* mishap) {
        note("wrong");
      } @catch (...) {
        note("inner");
        @throw;
      } @finally {
        note("finally");
      }
    } @catch (NSException* exception) {
      note(exception.name.UTF8String);
      [NSException raise:@"second" format:@"why"];
    }
  }));
  CHECK_NOTES("inner finally first");
}

TEST(AnUncaughtExceptionIsReported) {
  const int status = inChild(^{
    setrlimit(RLIMIT_CORE, &(struct rlimit){0, 0});
    NSSetUncaughtExceptionHandler(lastWords);
    [(id)[NSObject new] length];
  });
  CHECK(WIFSIGNALED(status) && WTERMSIG(status) == SIGABRT);
  CHECK(strstr(childErrors(), "handled NSInvalidArgumentException\n*** Terminating app due to uncaught exception "
                              "'NSInvalidArgumentException', reason: '-[NSObject length]: unrecognized selector"));
}

TEST(SynchronizedExcludesOtherThreadsAndNests) {
  __block int count = 0;
  id lock = [NSObject new], nothing = nil;
  onThreads(^(int thread) {
    for (int round = 0; round < 2000; ++round) {
      @synchronized(lock) {
        @synchronized(thread % 2 ? lock : nothing) {
          ++count;
        }
      }
    }
  });
  CHECK(count == 8000);
}

TEST(AnExceptionLeavesSynchronized) {
  CHECK(raises(@"name", "", ^{
    @synchronized([Mishap class]) {
      [Mishap raise:@"name" format:@"reason"];
    }
  }));
  CHECK(objc_sync_exit([Mishap class]) == OBJC_SYNC_NOT_OWNING_THREAD_ERROR);
}

// A sanitizer's own locks do not all survive a fork.
#if !__has_feature(thread_sanitizer) && !__has_feature(address_sanitizer)
TEST(TheChildOfAForkFindsNoLockHeld) {
  static char key;
  void (^useEveryLock)(void) = ^{
    id object = [NSObject new];
    __weak id weak = object;
    @synchronized(object) {
      objc_setAssociatedObject(object, &key, @"value", OBJC_ASSOCIATION_RETAIN);
    }
    CHECK(weak == object && objc_getClass("Mishap") && sel_registerName("selector"));
  };
  __block _Atomic int forks = 0;
  onThreads(^(int thread) {
    while (forks < 25) {
      if (thread > 0)
        useEveryLock();
      else
        CHECK(inChild(useEveryLock) == 0), ++forks;
    }
  });
}
#endif
