#include "objc/classes/invocation.hpp"

#include "objc/exception.hpp"

#include <objc/message.h>

#include <fmt/format.h>

#include <algorithm>
#include <forward_list>
#include <utility>

using namespace metalloid;

namespace {

// The result is value 0, and so argument -1.
constexpr NSInteger resultIndex = -1, targetIndex = 0, selectorIndex = 1;

} // namespace

@implementation NSInvocation {
  objc::Values _values;
  std::vector<id> _keptObjects;
  std::forward_list<std::string> _keptStrings;
}

+ (NSInvocation*)invocationWithMethodSignature:(NSMethodSignature*)signature {
  if (!signature) objc::raise("NSInvalidArgumentException", "an NSInvocation needs a method signature, and it is nil");
  NSInvocation* invocation = [[[self alloc] init] autorelease];
  invocation->_methodSignature = [signature retain];
  for (const objc::Type& type : [signature metalloidTypes]) invocation->_values.emplace_back(type.size);
  return invocation;
}

- (void)dealloc {
  for (id object : _keptObjects) [object release];
  [_methodSignature release];
  [super dealloc];
}

- (objc::Values&)metalloidValues {
  return _values;
}

- (std::vector<std::byte>&)metalloidValueAt:(NSInteger)index {
  if (size_t(index + 1) >= _values.size())
    objc::raise("NSInvalidArgumentException", fmt::format("there is no argument {}: the invocation has {}", index,
                                                          _methodSignature.numberOfArguments));
  return _values[index + 1];
}

- (void)metalloidKeepValueAt:(NSInteger)index {
  const objc::Type& type = [_methodSignature metalloidTypes][index + 1];
  void* value = _values[index + 1].data();
  if (type.code() == '@') {
    id& object = *static_cast<id*>(value);
    object = _keptObjects.emplace_back(type.isBlock() ? [object copy] : [object retain]);
  } else if (type.code() == '*') {
    if (const char*& text = *static_cast<const char**>(value)) text = _keptStrings.emplace_front(text).c_str();
  }
}

- (void)retainArguments {
  if (std::exchange(_argumentsRetained, YES)) return;
  for (NSInteger index = resultIndex; size_t(index + 1) < _values.size(); ++index) [self metalloidKeepValueAt:index];
}

- (void)getArgument:(void*)value atIndex:(NSInteger)index {
  std::ranges::copy([self metalloidValueAt:index], static_cast<std::byte*>(value));
}

- (void)setArgument:(void*)value atIndex:(NSInteger)index {
  std::vector<std::byte>& bytes = [self metalloidValueAt:index];
  std::copy_n(static_cast<const std::byte*>(value), bytes.size(), bytes.begin());
  if (_argumentsRetained) [self metalloidKeepValueAt:index];
}

- (void)getReturnValue:(void*)value {
  [self getArgument:value atIndex:resultIndex];
}

- (void)setReturnValue:(void*)value {
  [self setArgument:value atIndex:resultIndex];
}

- (id)target {
  id target = nil;
  [self getArgument:static_cast<void*>(&target) atIndex:targetIndex];
  return target;
}

- (void)setTarget:(id)target {
  [self setArgument:static_cast<void*>(&target) atIndex:targetIndex];
}

- (SEL)selector {
  SEL selector = nullptr;
  [self getArgument:static_cast<void*>(&selector) atIndex:selectorIndex];
  return selector;
}

- (void)setSelector:(SEL)selector {
  [self setArgument:static_cast<void*>(&selector) atIndex:selectorIndex];
}

- (void)invokeUsingIMP:(IMP)implementation {
  objc::callWithValues(implementation, [_methodSignature metalloidTypes], _values);
  if (_argumentsRetained) [self metalloidKeepValueAt:resultIndex];
}

- (void)invoke {
  if (!self.target) return void(std::ranges::fill(_values[0], std::byte(0)));
  if (!self.selector) objc::raiseUnrecognized(self.target, nullptr);
  [self invokeUsingIMP:objc_msgSend];
}

- (void)invokeWithTarget:(id)target {
  self.target = target;
  [self invoke];
}

@end
