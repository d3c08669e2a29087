#import <Foundation/NSProxy.h>

#include "objc/exception.hpp"

#include <objc/message.h>

#include <initializer_list>

namespace {

void borrow(Class to, Class from, std::initializer_list<const char*> names, IMP replacement = nullptr) {
  for (const char* name : names) {
    Method method = class_getInstanceMethod(from, sel_registerName(name));
    class_addMethod(to, method_getName(method), replacement ? replacement : method_getImplementation(method),
                    method_getTypeEncoding(method));
  }
}

} // namespace

// A root class inherits nothing, so it borrows most of its methods from NSObject.
#pragma clang diagnostic ignored "-Wincomplete-implementation"
#pragma clang diagnostic ignored "-Wprotocol"
#pragma clang diagnostic ignored "-Wobjc-protocol-property-synthesis"

@implementation NSProxy

@dynamic hash, superclass, description, debugDescription;

+ (void)initialize {
  if (self != objc_getClass("NSProxy")) return;
  const auto questions = {"isKindOfClass:", "isMemberOfClass:", "conformsToProtocol:", "respondsToSelector:"};
  Class object = [NSObject class];
  borrow(self, object,
         {"retain", "release", "autorelease", "retainCount", "allowsWeakReference", "retainWeakReference", "dealloc",
          "zone", "self", "class", "superclass", "hash", "isEqual:", "description", "debugDescription",
          "performSelector:", "performSelector:withObject:", "performSelector:withObject:withObject:"});
  borrow(self, object, questions, _objc_msgForward);
  borrow(object_getClass(self), object_getClass(object), questions);
  borrow(object_getClass(self), object_getClass(object),
         {"alloc", "allocWithZone:", "class", "superclass", "description", "isSubclassOfClass:"});
}

- (BOOL)isProxy {
  return YES;
}

- (NSMethodSignature*)methodSignatureForSelector:(SEL)selector {
  metalloid::objc::raiseUnrecognized(self, selector);
}

- (void)forwardInvocation:(NSInvocation*)invocation {
  metalloid::objc::raiseUnrecognized(self, _cmd);
}

@end
