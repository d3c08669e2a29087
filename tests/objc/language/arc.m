#include "check.h"

#define KEPT __attribute__((objc_precise_lifetime))

typedef struct {
  long first, second, third;
} Triple;

@interface Holder : NSObject
@property(strong) id atomicObject;
@property(nonatomic, strong) id object;
@property(weak) id weakObject;
@property(copy) NSString* text;
@property(nonatomic, copy) int (^block)(void);
@property Triple triple;
@end

@implementation Holder
@end

@interface NotingHolder : Holder
@end

@implementation NotingHolder
- (void)dealloc {
  KEPT id again = self;
  note(again && self.object ? "dealloc" : "ivars went early");
}
@end

static __weak id watched;

@interface WeaklyWatched : NSObject
@end

@implementation WeaklyWatched
- (void)dealloc {
  __weak id late = self;
  note(watched || late ? "seen" : "gone");
}
@end

__attribute__((noinline)) static id makeResult(void) { return [Tracked newNamed:"result"]; }

TEST(AnObjectEndsWithItsLastReference) {
  KEPT id first = [Tracked newNamed:"object"];
  KEPT id second = first;
  first = nil;
  CHECK(second);
  CHECK_NOTES("");
  second = nil;
  CHECK_NOTES("object");
}

TEST(DeallocRunsOnceAndBeforeTheIvarsGo) {
  @autoreleasepool {
    [NotingHolder new].object = [Tracked newNamed:"ivar"];
  }
  CHECK_NOTES("dealloc ivar");
}

TEST(PoolsNestAndReleaseTheLatestFirst) {
  @autoreleasepool {
    __autoreleasing id outer = [Tracked newNamed:"outer"];
    @autoreleasepool {
      __autoreleasing id first = [Tracked newNamed:"first"];
      __autoreleasing id second = [Tracked newNamed:"second"];
      CHECK(outer && first && second);
    }
    CHECK_NOTES("second first");
  }
  CHECK_NOTES("outer");
}

// A sanitizer's code stands between the callee and its tail call.
#if !__has_feature(thread_sanitizer) && !__has_feature(address_sanitizer)
TEST(AResultSkipsThePool) {
  KEPT id result = makeResult();
  CHECK(result);
  result = nil;
  CHECK_NOTES("result");
  makeResult();
  CHECK_NOTES("result");
}
#endif

TEST(AResultThatIsNotClaimedStaysInThePool) {
  @autoreleasepool {
    void* (*volatile plain)(void) = (void* (*)(void))(IMP)makeResult;
    Holder* holder = [Holder new];
    holder.object = (__bridge id)plain();
    CHECK(holder.object);
    holder.object = nil;
    CHECK_NOTES("");
  }
  CHECK_NOTES("result");
}

TEST(AThreadsEndDrainsWhatNoPoolHolds) {
  pthread_t thread;
  pthread_create(&thread, NULL, (void* (*)(void*))(IMP)makeResult, NULL);
  pthread_join(thread, NULL);
  CHECK_NOTES("result");
}

TEST(WeakReferencesBecomeNil) {
  Holder* holder = [Holder new];
  __weak id copy;
  @autoreleasepool {
    KEPT id object = [WeaklyWatched new];
    holder.weakObject = watched = object;
    copy = watched;
    CHECK(copy == object && holder.weakObject == object);
  }
  CHECK_NOTES("gone");
  CHECK(!watched && !copy && !holder.weakObject);
}

TEST(AWeakReferenceForgetsItsFormerObject) {
  KEPT id kept = [NSObject new];
  @autoreleasepool {
    KEPT id former = [NSObject new];
    watched = former;
    watched = kept;
  }
  CHECK(watched == kept);
}

TEST(EveryKindOfObjectMayBeHeldWeakly) {
  id lasting[] = {
    @"constant",
    [NSObject class],
    @protocol(NSObject),
    ^{
    }
  };
  for (int index = 0; index < 4; ++index) {
    watched = lasting[index];
    CHECK(watched == lasting[index]);
  }
  @autoreleasepool {
    KEPT id array = [[NSMutableArray alloc] init];
    watched = array;
    CHECK(watched == array);
  }
  CHECK(!watched);
}

TEST(ThreadsRaceOnAWeakReference) {
  onThreads(^(int thread) {
    for (int round = 0; round < 5000; ++round) {
      KEPT Holder* holder = thread % 2 ? watched : [Holder new];
      if (thread % 2 == 0) watched = holder;
      CHECK(!holder || [holder class] == [Holder class]);
    }
  });
  CHECK(!watched);
}

TEST(AtomicPropertiesAreNeverTorn) {
  Holder* holder = [Holder new];
  onThreads(^(int thread) {
    for (long round = 0; round < 5000; ++round) {
      holder.atomicObject = [Holder new];
      holder.triple = (Triple){round, thread, round + thread};
      const Triple seen = holder.triple;
      CHECK([holder.atomicObject class] == [Holder class] && seen.first + seen.second == seen.third);
    }
  });
}

TEST(CopyPropertiesCopy) {
  Holder* holder = [Holder new];
  NSMutableString* text = [NSMutableString stringWithString:@"before"];
  holder.text = text;
  [text appendString:@" and after"];
  CHECK_TEXT(holder.text.UTF8String, "before");
  for (int value = 7; !holder.block; ++value)
    holder.block = ^{
      return value;
    };
  CHECK(holder.block() == 7);
}

TEST(BridgedCastsMoveOwnership) {
  const void* pointer = (__bridge_retained const void*)[Tracked newNamed:"bridged"];
  CHECK_NOTES("");
  CHECK((__bridge_transfer id)pointer);
  CHECK_NOTES("bridged");
}

TEST(AssociatedObjectsFollowTheirPolicies) {
  static char retained, assigned, copied;
  @autoreleasepool {
    KEPT id owner = [Tracked newNamed:"owner"];
    objc_setAssociatedObject(owner, &retained, [Tracked newNamed:"old"], OBJC_ASSOCIATION_RETAIN);
    objc_setAssociatedObject(owner, &retained, [Tracked newNamed:"new"], OBJC_ASSOCIATION_RETAIN_NONATOMIC);
    objc_setAssociatedObject(owner, &assigned, [Tracked newNamed:"assigned"], OBJC_ASSOCIATION_ASSIGN);
    CHECK_NOTES("old assigned");
    NSMutableString* text = [NSMutableString stringWithString:@"a"];
    objc_setAssociatedObject(owner, &copied, text, OBJC_ASSOCIATION_COPY);
    [text appendString:@"b"];
    CHECK([objc_getAssociatedObject(owner, &copied) isEqual:@"a"]);
    objc_setAssociatedObject(owner, &copied, nil, OBJC_ASSOCIATION_COPY);
    CHECK(!objc_getAssociatedObject(owner, &copied));
  }
  CHECK_NOTES("owner new");

  objc_setAssociatedObject([Holder class], &retained, [Tracked newNamed:"of a class"], OBJC_ASSOCIATION_RETAIN);
  objc_removeAssociatedObjects([Holder class]);
  CHECK_NOTES("of a class");
}
