#include "check.h"

typedef int (^Counter)(void);

static Counter makeCounter(int start) {
  __block int count = start;
  return ^{
    return ++count;
  };
}

TEST(ABlockOutlivesItsFrame) {
  Counter first = makeCounter(0), second = makeCounter(10);
  CHECK(first() == 1);
  CHECK(first() == 2 && second() == 11);
}

TEST(BlocksAndTheirFrameShareAVariable) {
  __block int shared = 1;
  Counter doubles = ^{
    return shared *= 2;
  };
  Counter nests = ^{
    Counter inner = ^{
      return doubles() + 1;
    };
    return shared = inner();
  };
  shared = 5;
  CHECK(doubles() == 10 && shared == 10);
  CHECK(nests() == 21 && shared == 21);
}

TEST(AVariableMayBeSharedByAnyNumberOfBlocks) {
  enum { count = 70000 };
  Counter last;
  @autoreleasepool {
    __block id variable = [Tracked newNamed:"variable"];
    NSMutableArray* blocks = [NSMutableArray array];
    for (int index = 0; index < count; ++index)
      [blocks addObject:last = ^{
        return variable ? index : 0;
      }];
  }
  CHECK(last() == count - 1);
  CHECK_NOTES("");
  last = nil;
  CHECK_NOTES("variable");
}

TEST(AWeakCaptureDoesNotKeepItsObject) {
  Counter sees;
  @autoreleasepool {
    __attribute__((objc_precise_lifetime)) id object = [Tracked newNamed:"object"];
    __weak id captured = object;
    __block __weak id variable = object;
    sees = ^{
      return (captured != nil) + (variable != nil);
    };
    CHECK(sees() == 2);
  }
  CHECK_NOTES("object");
  CHECK(sees() == 0);
}

TEST(ABlockIsAnObject) {
  __weak id weak;
  @autoreleasepool {
    id block = makeCounter(0);
    weak = block;
    objc_setAssociatedObject(block, &weak, [Tracked newNamed:"attached"], OBJC_ASSOCIATION_RETAIN);
    CHECK([block isKindOfClass:objc_getClass("NSBlock")] && [block isEqual:[block copy]] && weak == block);
    CHECK(strstr([block description].UTF8String, "<__NSMallocBlock__: 0x"));
    CHECK(((Counter) @{@"key" : block}[@"key"])() == 1);
  }
  CHECK(!weak);
  CHECK_NOTES("attached");
}

TEST(ThreadsShareABlock) {
  __block _Atomic int calls = 0;
  void (^count)(void) = ^{
    ++calls;
  };
  onThreads(^(int thread) {
    for (int round = 0; round < 1000; ++round) {
      void (^wrapper)(void) = ^{
        count();
        CHECK(calls > 0 && thread < 4);
      };
      ((void (^)(void))[wrapper copy])();
    }
  });
  CHECK(calls == 4000);
}
