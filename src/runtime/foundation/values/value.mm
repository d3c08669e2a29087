#include "foundation/ids.hpp"
#include "foundation/values/boxing.hpp"

#import <Foundation/NSData.h>
#import <Foundation/NSMethodSignature.h>
#import <Foundation/NSNull.h>

using namespace metalloid::runtime;

size_t metalloid::runtime::sizeOfType(const char* type) {
  return [NSMethodSignature signatureWithObjCTypes:type].methodReturnLength;
}

namespace {

template <class T> T contents(NSValue* value) {
  T result;
  [value getValue:static_cast<void*>(&result) size:sizeof(T)];
  return result;
}

} // namespace

// NSValue itself has no variables, so that NSNumber can keep its own state.
@interface MetalloidValue : NSValue
@end

@implementation MetalloidValue {
  std::string _bytes, _type;
}

- (instancetype)initWithBytes:(const void*)bytes objCType:(const char*)type {
  _type = notNil(type, "type");
  _bytes.assign(static_cast<const char*>(notNil(bytes, "bytes")), sizeOfType(type));
  return self;
}

- (const char*)objCType {
  return _type.c_str();
}

- (std::string_view)valueBytes {
  return _bytes;
}

@end

@implementation NSValue

+ (NSValue*)valueWithBytes:(const void*)bytes objCType:(const char*)type {
  return [[[MetalloidValue alloc] autorelease] initWithBytes:bytes objCType:type];
}

+ (NSValue*)value:(const void*)bytes withObjCType:(const char*)type {
  return [self valueWithBytes:bytes objCType:type];
}

+ (NSValue*)valueWithPointer:(const void*)pointer {
  return [self valueWithBytes:static_cast<const void*>(&pointer) objCType:@encode(void*)];
}

+ (NSValue*)valueWithNonretainedObject:(id)object {
  return [self valueWithPointer:object];
}

+ (NSValue*)valueWithRange:(NSRange)range {
  return [self valueWithBytes:&range objCType:@encode(NSRange)];
}

- (instancetype)initWithBytes:(const void*)bytes objCType:(const char*)type {
  [self release];
  return [[MetalloidValue alloc] initWithBytes:bytes objCType:type];
}

- (const char*)objCType {
  return @encode(void);
}

- (std::string_view)valueBytes {
  return {};
}

- (void)getValue:(void*)bytes {
  std::ranges::copy(self.valueBytes, static_cast<char*>(bytes));
}

- (void)getValue:(void*)bytes size:(NSUInteger)size {
  if (size != self.valueBytes.size())
    raiseException(NSInvalidArgumentException, fmt::format("the size is {}, and a value of type {} has {} bytes", size,
                                                           self.objCType, self.valueBytes.size()));
  [self getValue:bytes];
}

- (void*)pointerValue {
  return contents<void*>(self);
}

- (id)nonretainedObjectValue {
  return id(self.pointerValue);
}

- (NSRange)rangeValue {
  return contents<NSRange>(self);
}

- (id)copyWithZone:(NSZone*)zone {
  return [self retain];
}

- (NSUInteger)hash {
  return std::hash<std::string_view>()(self.valueBytes);
}

- (BOOL)isEqual:(id)other {
  return [other isKindOfClass:NSValue.class] && std::strcmp(self.objCType, [other objCType]) == 0 &&
         self.valueBytes == [other valueBytes];
}

- (BOOL)isEqualToValue:(NSValue*)other {
  return [self isEqual:other];
}

- (NSString*)description {
  if (std::strcmp(self.objCType, @encode(NSRange)) != 0) return dataWith(self.valueBytes).description;
  return [@"NSRange: " stringByAppendingString:NSStringFromRange(self.rangeValue)];
}

@end

@implementation NSNull

+ (NSNull*)null {
  static NSNull* const only = [[super allocWithZone:nil] init];
  return only;
}

+ (instancetype)allocWithZone:(NSZone*)zone {
  return [[self null] retain];
}

- (id)copyWithZone:(NSZone*)zone {
  return [self retain];
}

- (NSString*)description {
  return @"<null>";
}

@end
