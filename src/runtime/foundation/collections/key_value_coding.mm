#include "foundation/collections/elements.hpp"
#include "foundation/values/boxing.hpp"

#import <Foundation/NSDictionary.h>
#import <Foundation/NSInvocation.h>
#import <Foundation/NSKeyValueCoding.h>
#import <Foundation/NSMethodSignature.h>
#import <Foundation/NSNull.h>
#import <Foundation/NSSet.h>
#include <objc/runtime.h>

using namespace metalloid::runtime;

NSExceptionName const NSUndefinedKeyException = @"NSUnknownKeyException";

namespace {

NSString* accessor(const char* prefix, NSString* key, const char* suffix = "") {
  std::string name(textOf(key));
  name[0] = char(std::toupper(name[0]));
  return stringWith(prefix + name + suffix);
}

// Nil if the object has no such method.
NSInvocation* callOf(id object, NSString* name) {
  const SEL selector = NSSelectorFromString(name);
  if (![object respondsToSelector:selector]) return nil;
  NSInvocation* call = [NSInvocation invocationWithMethodSignature:[object methodSignatureForSelector:selector]];
  call.target = object;
  call.selector = selector;
  return call;
}

Ivar variableOf(id object, NSString* key) {
  return class_getInstanceVariable([object class], [@"_" stringByAppendingString:key].UTF8String)
             ?: class_getInstanceVariable([object class], key.UTF8String);
}

void* placeOf(id object, Ivar variable) { return reinterpret_cast<char*>(object) + ivar_getOffset(variable); }

// The operators of a key path: @count, @sum, @avg, @min and @max.
id aggregate(NSString* operation, NSArray* values) {
  if ([operation isEqual:@"@count"]) return @(values.count);
  if ([operation isEqual:@"@min"]) return [values sortedArrayUsingSelector:@selector(compare:)].firstObject;
  if ([operation isEqual:@"@max"]) return [values sortedArrayUsingSelector:@selector(compare:)].lastObject;
  double sum = 0;
  for (id value in values) sum += [value doubleValue];
  if ([operation isEqual:@"@sum"]) return @(sum);
  if ([operation isEqual:@"@avg"]) return values.count > 0 ? @(sum / double(values.count)) : nil;
  raiseException(NSInvalidArgumentException, fmt::format("there is no operator {}", textOf(operation)));
}

} // namespace

@implementation NSObject (NSKeyValueCoding)

- (id)valueForKey:(NSString*)key {
  if (NSInvocation* call = callOf(self, notNil(key, "key")) ?: callOf(self, accessor("is", key))) {
    NSMethodSignature* signature = call.methodSignature;
    std::vector<std::max_align_t> result(signature.methodReturnLength / sizeof(std::max_align_t) + 1);
    [call invoke];
    [call getReturnValue:result.data()];
    return signature.methodReturnLength > 0 ? boxed(result.data(), signature.methodReturnType) : nil;
  }
  const Ivar variable = variableOf(self, key);
  if (!variable) return [self valueForUndefinedKey:key];
  const char* type = ivar_getTypeEncoding(variable);
  return *type == '@' ? object_getIvar(self, variable) : boxed(placeOf(self, variable), type);
}

- (id)valueForKeyPath:(NSString*)path {
  const NSUInteger dot = [notNil(path, "path") rangeOfString:@"."].location;
  if (dot == NSNotFound) return [self valueForKey:path];
  NSString *first = [path substringToIndex:dot], *rest = [path substringFromIndex:dot + 1];
  if (![first hasPrefix:@"@"]) return [[self valueForKey:first] valueForKeyPath:rest];
  return aggregate(first, [[id(self) objectEnumerator].allObjects valueForKeyPath:rest]);
}

- (id)valueForUndefinedKey:(NSString*)key {
  raiseException(NSUndefinedKeyException, fmt::format("the class {} is not key value coding-compliant for the key {}",
                                                      object_getClassName(self), textOf(key)));
}

- (void)setValue:(id)value forKey:(NSString*)key {
  NSInvocation* call = callOf(self, accessor("set", notNil(key, "key"), ":"));
  if (!call) return [self setValue:value forUndefinedKey:key];
  const char* type = [call.methodSignature getArgumentTypeAtIndex:2];
  std::vector<std::max_align_t> argument(sizeOfType(type) / sizeof(std::max_align_t) + 1);
  unbox(value, argument.data(), type);
  [call setArgument:argument.data() atIndex:2];
  [call invoke];
}

- (void)setValue:(id)value forUndefinedKey:(NSString*)key {
  raiseException(NSUndefinedKeyException,
                 fmt::format("the class {} has no setter for the key {}", object_getClassName(self), textOf(key)));
}

@end

@implementation NSArray (NSKeyValueCoding)

- (id)valueForKey:(NSString*)key {
  if ([key hasPrefix:@"@"]) return [super valueForKey:[key substringFromIndex:1]];
  NSMutableArray* values = [NSMutableArray array];
  for (id object in self) [values addObject:[object valueForKey:key] ?: NSNull.null];
  return values;
}

@end

@implementation NSSet (NSKeyValueCoding)

- (id)valueForKey:(NSString*)key {
  const id values = [self.allObjects valueForKey:key];
  return [key hasPrefix:@"@"] ? values : [NSSet setWithArray:values];
}

@end

@implementation NSDictionary (NSKeyValueCoding)

- (id)valueForKey:(NSString*)key {
  return [key hasPrefix:@"@"] ? [super valueForKey:[key substringFromIndex:1]] : self[key];
}

@end

@implementation NSMutableDictionary (NSKeyValueCoding)

- (void)setValue:(id)value forKey:(NSString*)key {
  self[key] = value;
}

@end
