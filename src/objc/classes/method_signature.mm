#include "objc/classes/invocation.hpp"

#include "objc/exception.hpp"
#include "support/error.hpp"
#include "support/sizes.hpp"

#include <algorithm>

using namespace metalloid;

@implementation NSMethodSignature {
  objc::Signature _types;
}

+ (NSMethodSignature*)signatureWithObjCTypes:(const char*)types {
  NSMethodSignature* signature = [[[self alloc] init] autorelease];
  try {
    signature->_types = objc::parseSignature(types ? types : "");
  } catch (const Error& problem) {
    objc::raise("NSInvalidArgumentException", problem.what());
  }
  return signature;
}

- (instancetype)init {
  self = [super init];
  if (self) _types = {{.encoding = "v"}};
  return self;
}

- (const objc::Signature&)metalloidTypes {
  return _types;
}

- (NSUInteger)numberOfArguments {
  return _types.size() - 1;
}

- (const char*)getArgumentTypeAtIndex:(NSUInteger)index {
  if (index >= self.numberOfArguments)
    objc::raise("NSInvalidArgumentException",
                fmt::format("there is no argument {}: the signature has {}", index, self.numberOfArguments));
  return _types[index + 1].encoding.c_str();
}

- (NSUInteger)frameLength {
  size_t length = 0;
  for (size_t index = 1; index < _types.size(); ++index) length += roundUp(_types[index].size, sizeof(void*));
  return length;
}

- (const char*)methodReturnType {
  return _types[0].encoding.c_str();
}

- (NSUInteger)methodReturnLength {
  return _types[0].size;
}

- (BOOL)isOneway {
  return _types[0].encoding.starts_with('V');
}

- (NSUInteger)hash {
  return _types.size();
}

- (BOOL)isEqual:(id)object {
  return [object isKindOfClass:[NSMethodSignature class]] &&
         std::ranges::equal(_types, [object metalloidTypes], {}, &objc::Type::encoding, &objc::Type::encoding);
}

@end
