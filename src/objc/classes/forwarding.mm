// What becomes of a message that has no method.
#include "objc/classes/invocation.hpp"

#include "objc/exception.hpp"
#include "support/error.hpp"

#include <objc/runtime.h>

bool metalloid::objc::metalloid_objc_forward(CallFrame* frame) {
  id receiver = frame->receiver();
  SEL selector = frame->selector();
  const auto answers = [&](SEL question) { return class_respondsToSelector(object_getClass(receiver), question); };

  id target = answers(@selector(forwardingTargetForSelector:)) ? [receiver forwardingTargetForSelector:selector] : nil;
  if (target && target != receiver) {
    frame->receiver() = target;
    return true;
  }

  const bool forwards = answers(@selector(methodSignatureForSelector:)) && answers(@selector(forwardInvocation:));
  NSMethodSignature* signature = forwards ? [receiver methodSignatureForSelector:selector] : nil;
  if (!signature) {
    if (answers(@selector(doesNotRecognizeSelector:))) [receiver doesNotRecognizeSelector:selector];
    raiseUnrecognized(receiver, selector);
  }

  NSInvocation* invocation = [NSInvocation invocationWithMethodSignature:signature];
  try {
    readArguments([signature metalloidTypes], *frame, [invocation metalloidValues]);
  } catch (const Error& problem) {
    raise("NSInvalidArgumentException",
          fmt::format("{} cannot be forwarded: {}", sel_getName(selector), problem.what()));
  }
  [receiver forwardInvocation:invocation];
  writeResult([signature metalloidTypes], [invocation metalloidValues], *frame);
  return false;
}
