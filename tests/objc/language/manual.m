// Counting by hand.
#include "check.h"

#include <Block.h>

@interface Counted : NSObject
@end

@implementation Counted
+ (instancetype)allocWithZone:(NSZone*)zone {
  note("alloc");
  return [super allocWithZone:zone];
}
- (instancetype)retain {
  note("retain");
  return [super retain];
}
- (oneway void)release {
  note("release");
  [super release];
}
- (instancetype)autorelease {
  note("autorelease");
  return [super autorelease];
}
- (void)dealloc {
  note("dealloc");
  [super dealloc];
}
@end

@interface CountedChild : Counted
@end

@implementation CountedChild
@end

// It never tells NSObject of its references.
@interface SelfCounted : NSObject {
  int _extra;
}
@end

@implementation SelfCounted
- (instancetype)retain {
  ++_extra;
  return self;
}
- (oneway void)release {
  if (_extra-- == 0) [self dealloc];
}
- (BOOL)retainWeakReference {
  return _extra >= 0 && [self retain];
}
@end

OBJC_ROOT_CLASS @interface OwnRoot { Class isa; }
@end

@implementation OwnRoot
+ (id)make {
  return class_createInstance(self, 0);
}
- (int)answer {
  return 42;
}
@end

TEST(TheCountFollowsRetainAndRelease) {
  id object = [Tracked newNamed:"object"];
  CHECK([object retainCount] == 1 && [[object retain] retainCount] == 2);
  id weak = nil;
  objc_storeWeak(&weak, object);
  [object release];
  CHECK([object retainCount] == 1);
  [object release];
  CHECK_NOTES("object");
  CHECK(!objc_loadWeak(&weak));
}

TEST(OverridesOfCountingAreCalled) {
  @autoreleasepool {
    id object = [[CountedChild alloc] init];
    [[object retain] autorelease];
    [object release];
    CHECK_NOTES("alloc retain autorelease release");
  }
  CHECK_NOTES("release dealloc");
}

TEST(AClassMayKeepItsOwnCount) {
  id object = [SelfCounted new], weak = nil;
  objc_storeWeak(&weak, object);
  @autoreleasepool {
    CHECK(objc_loadWeak(&weak) == object);
    [object release];
    CHECK(weak == object);
  }
  CHECK(!weak);
}

TEST(AnOverrideThatIsAddedLaterIsCalled) {
  Class cls = objc_allocateClassPair([NSObject class], "LateCounted", 0);
  objc_registerClassPair(cls);
  id object = [cls new];
  const IMP inherited = class_getMethodImplementation(cls, @selector(release));
  class_addMethod(cls, @selector(release), imp_implementationWithBlock(^(id self) {
                    note("release");
                    ((void (*)(id, SEL))inherited)(self, @selector(release));
                  }),
                  "v@:");
  [object release];
  CHECK_NOTES("release");
}

TEST(ReleasesDoNotEndWhatTheCompilerMade) {
  id lasting[] = {
    @"constant",
    [Counted class],
    @protocol(NSObject),
    ^{
    }
  };
  for (int index = 0; index < 4; ++index) {
    [[lasting[index] autorelease] release];
    CHECK([lasting[index] retain] == lasting[index] && [lasting[index] copy] == lasting[index]);
  }
  CHECK_NOTES("");
}

TEST(APoolObjectDrainsThePoolsAfterIt) {
  NSAutoreleasePool* outer = [[NSAutoreleasePool alloc] init];
  [[Tracked newNamed:"first"] autorelease];
  NSAutoreleasePool* inner = [NSAutoreleasePool new];
  [NSAutoreleasePool addObject:[Tracked newNamed:"second"]];
  [outer drain];
  CHECK_NOTES("second first");
  @autoreleasepool {
    [[Tracked newNamed:"third"] autorelease];
    [inner release];
    CHECK_NOTES("");
  }
  CHECK_NOTES("third");
}

TEST(ACopiedBlockKeepsObjectsButNotBlockVariables) {
  id captured = [Tracked newNamed:"captured"];
  __block id variable = [Tracked newNamed:"variable"];
  BOOL (^onStack)(void) = ^BOOL {
    return captured && variable;
  };
  CHECK([onStack retain] == onStack);
  BOOL (^onHeap)(void) = [onStack copy];
  CHECK(onHeap != onStack && Block_copy(onHeap) == onHeap && onHeap());
  [captured release];
  [variable release];
  CHECK_NOTES("variable");
  Block_release(onHeap);
  [onHeap release];
  CHECK_NOTES("captured");
}

TEST(AnExceptionOutlivesItsHandler) {
  id caught = nil;
  @autoreleasepool {
    @try {
      @autoreleasepool {
        @throw [[Tracked newNamed:"thrown"] autorelease];
      }
    } @catch (id exception) {
      caught = exception;
    }
    CHECK([caught class] == [Tracked class]);
    CHECK_NOTES("");
  }
  CHECK_NOTES("thrown");
}

TEST(AProgramMayHaveARootClass) {
  OwnRoot* object = [OwnRoot make];
  CHECK([object answer] == 42);
  CHECK(raises(NSInvalidArgumentException, "-[OwnRoot hash]", ^{
    [(id)object hash];
  }));
  object_dispose(object);
}
