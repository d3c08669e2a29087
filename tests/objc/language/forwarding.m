#include "shapes.h"

@interface Redirector : NSObject
@property id target;
@end

@implementation Redirector
- (id)forwardingTargetForSelector:(SEL)selector {
  return self.target;
}
@end

@interface Relay : NSProxy {
@public
  id target;
  int calls;
}
@end

@implementation Relay
- (NSMethodSignature*)methodSignatureForSelector:(SEL)selector {
  return [target methodSignatureForSelector:selector];
}
- (void)forwardInvocation:(NSInvocation*)invocation {
  ++calls;
  [invocation invokeWithTarget:target];
}
@end

@interface Resolver : NSObject
@property int number;
@property(class, readonly) int shared;
@end

static int seven(id self, SEL selector) { return self && selector ? 7 : 0; }

@implementation Resolver
@dynamic number, shared;
+ (BOOL)resolveInstanceMethod:(SEL)selector {
  if (selector != @selector(number)) return [super resolveInstanceMethod:selector];
  note("resolved");
  return class_addMethod(self, selector, (IMP)seven, "i@:");
}
+ (BOOL)resolveClassMethod:(SEL)selector {
  return selector == @selector(shared) && class_addMethod(object_getClass(self), selector, (IMP)seven, "i@:");
}
@end

static NSInvocation* invocationOf(SEL selector) {
  NSInvocation* invocation =
      [NSInvocation invocationWithMethodSignature:[Shapes instanceMethodSignatureForSelector:selector]];
  invocation.selector = selector;
  return invocation;
}

TEST(AMethodMayBeResolvedWhenItIsSent) {
  Resolver* resolver = [Resolver new];
  CHECK(resolver.number == 7 && resolver.number == 7 && Resolver.shared == 7);
  CHECK_NOTES("resolved");
  CHECK(raises(NSInvalidArgumentException, "setNumber:", ^{
    resolver.number = 1;
  }));
}

TEST(AMessageMayGoToAnotherTarget) {
  Redirector *first = [Redirector new], *second = [Redirector new];
  first.target = second;
  CHECK(raises(NSInvalidArgumentException, "-[Redirector half:]", ^{
    [(id)first half:1];
  }));
  second.target = [Shapes new];
  checkShapes((id)first);
}

TEST(AProxyForwardsInvocations) {
  Relay* relay = [Relay alloc];
  relay->target = [Shapes new];
  checkShapes((id)relay);
  CHECK(relay->calls == 14);
  CHECK([relay isProxy] && [relay class] == [Relay class] && [Relay respondsToSelector:@selector(alloc)]);
  CHECK([relay isKindOfClass:[Shapes class]] && [relay respondsToSelector:@selector(half:)]);
  CHECK(raises(NSInvalidArgumentException, "-[Relay length]", ^{
    [(id)relay length];
  }));
}

TEST(AnExceptionPassesThroughAnInvocation) {
  Relay* relay = [Relay alloc];
  relay->target = @[];
  CHECK(raises(NSRangeException, "", ^{
    [(id)relay objectAtIndex:1];
  }));
}

TEST(AnInvocationIsBuiltByHand) {
  NSInvocation* invocation = invocationOf(@selector(scale:by:));
  Large large = {1, 2, 3};
  int factor = 4;
  [invocation setArgument:&large atIndex:2];
  [invocation setArgument:&factor atIndex:3];
  Shapes* shapes = [Shapes new];
  [invocation invokeWithTarget:shapes];
  [invocation getReturnValue:&large];
  CHECK(large.z == 12 && invocation.target == shapes);
  [invocation invokeWithTarget:nil];
  [invocation getReturnValue:&large];
  CHECK(large.z == 0);
  CHECK(raises(NSInvalidArgumentException, "no argument 4", ^{
    [invocation getArgument:&(int){0} atIndex:4];
  }));
}

TEST(AnInvocationMayKeepItsArguments) {
  @autoreleasepool {
    __autoreleasing NSInvocation* invocation = invocationOf(@selector(same:));
    @autoreleasepool {
      __autoreleasing id argument = [Tracked newNamed:"argument"];
      [invocation setArgument:(void*)&argument atIndex:2];
      [invocation retainArguments];
    }
    CHECK_NOTES("");
  }
  CHECK_NOTES("argument");
}

TEST(ASignatureReadsItsTypes) {
  typedef struct {
    char tag;
    union {
      short pair[3];
      Large* pointer;
    };
    unsigned low : 3, high : 4;
  } Nested;
  CHECK([NSMethodSignature signatureWithObjCTypes:@encode(Nested)].methodReturnLength == sizeof(Nested));

  NSMethodSignature* signature = [NSMethodSignature signatureWithObjCTypes:"Vv40@0:8r*16@?<v@?i>24@\"NSString\"32"];
  CHECK(signature.numberOfArguments == 5 && signature.methodReturnLength == 0 && signature.isOneway);
  CHECK_TEXT([signature getArgumentTypeAtIndex:2], "r*");
  CHECK_TEXT([signature getArgumentTypeAtIndex:4], "@\"NSString\"");
  CHECK(![[Shapes new] methodSignatureForSelector:@selector(length)]);
  CHECK(raises(NSInvalidArgumentException, "\"v@:{open=i\" is malformed", ^{
    [NSMethodSignature signatureWithObjCTypes:"v@:{open=i"];
  }));
}
