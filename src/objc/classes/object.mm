// A class is an instance of its root class too, so the instance methods here also answer for classes.
#include "objc/exception.hpp"
#include "objc/memory/counting.hpp"
#include "objc/selector.hpp"

#include <Foundation/NSInvocation.h>

#include <fmt/format.h>

using namespace metalloid::objc;

namespace {

// The C++ object that answers for this one, if there is one.
const Object* stateBehind(id object) {
  const Object& state = objectOf(object);
  return state.sendsMessages() ? nullptr : &state;
}

template <class Test> bool isOrInherits(Class cls, Test test) {
  for (; cls; cls = class_getSuperclass(cls))
    if (test(cls)) return true;
  return false;
}

bool descendsFrom(Class cls, Class ancestor) {
  return isOrInherits(cls, [&](Class each) { return each == ancestor; });
}

bool conforms(Class cls, Protocol* protocol) {
  return isOrInherits(cls, [&](Class each) { return class_conformsToProtocol(each, protocol); });
}

NSMethodSignature* signatureOf(Class cls, SEL selector) {
  const char* types = method_getTypeEncoding(class_getInstanceMethod(cls, selector));
  return types ? [objc_getClass("NSMethodSignature") signatureWithObjCTypes:types] : nil;
}

template <class... Arguments> id perform(id receiver, SEL selector, Arguments... arguments) {
  if (!selector) raiseUnrecognized(receiver, selector);
  return send(receiver, selector, arguments...);
}

} // namespace

@implementation NSObject

+ (void)load {
}
+ (void)initialize {
}

+ (instancetype)new {
  return [[self alloc] init];
}
+ (instancetype)alloc {
  return [self allocWithZone:nullptr];
}
+ (instancetype)allocWithZone:(struct _NSZone*)zone {
  return class_createInstance(self, 0);
}
- (instancetype)init {
  return self;
}
- (void)dealloc {
  object_dispose(self);
}

- (instancetype)retain {
  return rootRetain(self), self;
}
- (oneway void)release {
  rootRelease(self);
}
- (instancetype)autorelease {
  return rootAutorelease(self), self;
}
- (NSUInteger)retainCount {
  return rootRetainCount(self);
}
- (BOOL)allowsWeakReference {
  return !isDeallocating(self);
}
- (BOOL)retainWeakReference {
  return rootTryRetain(self);
}
- (struct _NSZone*)zone {
  return nullptr;
}

- (id)copy {
  return send(self, @selector(copyWithZone:), nullptr);
}
- (id)mutableCopy {
  return send(self, @selector(mutableCopyWithZone:), nullptr);
}
+ (id)copyWithZone:(struct _NSZone*)zone {
  return self;
}
+ (id)mutableCopyWithZone:(struct _NSZone*)zone {
  return self;
}

- (instancetype)self {
  return self;
}
- (Class)class {
  return object_getClass(self);
}
+ (Class)class {
  return self;
}
- (Class)superclass {
  return class_getSuperclass([self class]);
}
+ (Class)superclass {
  return class_getSuperclass(self);
}
- (BOOL)isProxy {
  return NO;
}
- (BOOL)isMemberOfClass:(Class)cls {
  return [self class] == cls;
}
+ (BOOL)isMemberOfClass:(Class)cls {
  return object_getClass(self) == cls;
}
- (BOOL)isKindOfClass:(Class)cls {
  return descendsFrom(object_getClass(self), cls);
}
+ (BOOL)isSubclassOfClass:(Class)cls {
  return descendsFrom(self, cls);
}
- (BOOL)conformsToProtocol:(Protocol*)protocol {
  return conforms([self class], protocol);
}
+ (BOOL)conformsToProtocol:(Protocol*)protocol {
  return conforms(self, protocol);
}

- (BOOL)respondsToSelector:(SEL)selector {
  return class_respondsToSelector(object_getClass(self), selector);
}
+ (BOOL)instancesRespondToSelector:(SEL)selector {
  return class_respondsToSelector(self, selector);
}
- (IMP)methodForSelector:(SEL)selector {
  return class_getMethodImplementation(object_getClass(self), selector);
}
+ (IMP)instanceMethodForSelector:(SEL)selector {
  return class_getMethodImplementation(self, selector);
}
- (NSMethodSignature*)methodSignatureForSelector:(SEL)selector {
  return signatureOf(object_getClass(self), selector);
}
+ (NSMethodSignature*)instanceMethodSignatureForSelector:(SEL)selector {
  return signatureOf(self, selector);
}

- (id)performSelector:(SEL)selector {
  return perform(self, selector);
}
- (id)performSelector:(SEL)selector withObject:(id)object {
  return perform(self, selector, object);
}
- (id)performSelector:(SEL)selector withObject:(id)first withObject:(id)second {
  return perform(self, selector, first, second);
}

+ (BOOL)resolveClassMethod:(SEL)selector {
  return NO;
}
+ (BOOL)resolveInstanceMethod:(SEL)selector {
  return NO;
}
- (id)forwardingTargetForSelector:(SEL)selector {
  return nil;
}
- (void)forwardInvocation:(NSInvocation*)invocation {
  [self doesNotRecognizeSelector:invocation.selector];
}
- (void)doesNotRecognizeSelector:(SEL)selector {
  raiseUnrecognized(self, selector);
}

+ (NSUInteger)hash {
  return reinterpret_cast<NSUInteger>(self);
}
+ (NSString*)description {
  return makeString(class_getName(self));
}
+ (NSString*)debugDescription {
  return [self description];
}
- (NSString*)debugDescription {
  return [self description];
}

- (NSUInteger)hash {
  const Object* state = stateBehind(self);
  return state ? state->hash() : reinterpret_cast<NSUInteger>(self);
}

- (BOOL)isEqual:(id)object {
  if (self == object || !object) return self == object;
  const Object* state = stateBehind(self);
  return state && state->equals(objectOf(object));
}

- (NSString*)description {
  const Object* state = stateBehind(self);
  return makeString(state ? state->description()
                          : fmt::format("<{}: {}>", object_getClassName(self), static_cast<void*>(self)));
}

@end
