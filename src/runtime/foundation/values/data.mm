#include "foundation/values/storage.hpp"
#include "objc/block.hpp"

#import <Foundation/NSData.h>
#include <fmt/ranges.h>

using namespace metalloid::runtime;

namespace {

std::string hexadecimal(std::string_view bytes) {
  return fmt::format("{:02x}", fmt::join(std::span(reinterpret_cast<const uint8_t*>(bytes.data()), bytes.size()), ""));
}

} // namespace

namespace metalloid::runtime {

NSData* dataWith(std::string_view bytes) { return [NSData dataWithBytes:bytes.data() length:bytes.size()]; }
std::string_view bytesOf(NSData* data) { return {static_cast<const char*>(data.bytes), data.length}; }
std::string_view bytesOf(const NS::Data* data) { return bytesOf(static_cast<NSData*>(asId(data))); }

// It is mutable, since metal-cpp reads all data through `mutableBytes`.
Ref<NS::Data> makeData(std::string_view bytes) {
  return NS::TransferPtr(asHandle<NS::Data>([[NSMutableData alloc] initWithBytes:bytes.data() length:bytes.size()]));
}

} // namespace metalloid::runtime

@interface NSData () {
@protected
  ByteStorage _storage;
}
@end

@implementation NSData

+ (instancetype)data {
  return [[self new] autorelease];
}

+ (instancetype)dataWithData:(NSData*)data {
  return [self dataWithBytes:data.bytes length:data.length];
}

+ (instancetype)dataWithBytes:(const void*)bytes length:(NSUInteger)length {
  return [[[self alloc] autorelease] initWithBytes:bytes length:length];
}

+ (instancetype)dataWithBytesNoCopy:(void*)bytes length:(NSUInteger)length {
  return [self dataWithBytesNoCopy:bytes length:length freeWhenDone:YES];
}

+ (instancetype)dataWithBytesNoCopy:(void*)bytes length:(NSUInteger)length freeWhenDone:(BOOL)frees {
  return [[[self alloc] initWithBytesNoCopy:bytes length:length freeWhenDone:frees] autorelease];
}

- (instancetype)initWithData:(NSData*)data {
  return [self initWithBytes:data.bytes length:data.length];
}

- (instancetype)initWithBytes:(const void*)bytes length:(NSUInteger)length {
  _storage.replace({}, bytes, length);
  return self;
}

- (instancetype)initWithBytesNoCopy:(void*)bytes length:(NSUInteger)length {
  return [self initWithBytesNoCopy:bytes length:length freeWhenDone:YES];
}

- (instancetype)initWithBytesNoCopy:(void*)bytes length:(NSUInteger)length freeWhenDone:(BOOL)frees {
  _storage = ByteStorage(bytes, length, [frees](void* memory) { std::free(frees ? memory : nullptr); });
  return self;
}

- (instancetype)initWithBytesNoCopy:(void*)bytes
                             length:(NSUInteger)length
                        deallocator:(void (^)(void*, NSUInteger))deallocator {
  _storage = ByteStorage(bytes, length, [call = metalloid::objc::functionOf(deallocator), length](void* memory) {
    if (call) call(memory, length);
  });
  return self;
}

- (NSUInteger)length {
  return _storage.length();
}

- (const void*)bytes {
  return _storage.bytes();
}

- (id)copyWithZone:(NSZone*)zone {
  return [self retain];
}

- (id)mutableCopyWithZone:(NSZone*)zone {
  return [[NSMutableData alloc] initWithData:self];
}

- (NSUInteger)hash {
  constexpr size_t sample = 80;
  return std::hash<std::string_view>()(bytesOf(self).substr(0, sample));
}

- (BOOL)isEqual:(id)other {
  return [other isKindOfClass:NSData.class] && [self isEqualToData:other];
}

- (BOOL)isEqualToData:(NSData*)other {
  return other && bytesOf(self) == bytesOf(other);
}

// Of more than 24 bytes, the first 16 and the last 8 are shown.
- (NSString*)description {
  const std::string_view bytes = bytesOf(self);
  const auto word = [&](size_t at) { return hexadecimal(bytes.substr(at, 4)); };
  const std::string digits = bytes.size() <= 24 ? hexadecimal(bytes)
                                                : fmt::format("{} {} {} {} ... {} {} ", word(0), word(4), word(8),
                                                              word(12), word(bytes.size() - 8), word(bytes.size() - 4));
  return stringWith(fmt::format("{{length = {}, bytes = 0x{}}}", bytes.size(), digits));
}

- (void)getBytes:(void*)buffer {
  [self getBytes:buffer length:self.length];
}

- (void)getBytes:(void*)buffer length:(NSUInteger)length {
  bytesOf(self).copy(static_cast<char*>(buffer), length);
}

- (void)getBytes:(void*)buffer range:(NSRange)range {
  bytesOf(self).copy(static_cast<char*>(buffer), range.length, checkedRange(range, self.length).location);
}

- (NSData*)subdataWithRange:(NSRange)range {
  return dataWith(bytesOf(self).substr(checkedRange(range, self.length).location, range.length));
}

- (NSRange)rangeOfData:(NSData*)part options:(NSDataSearchOptions)options range:(NSRange)range {
  const std::string_view bytes = bytesOf(self).substr(checkedRange(range, self.length).location, range.length);
  const std::string_view wanted = bytesOf(notNil(part, "data"));
  const bool isBackwards = options & NSDataSearchBackwards;
  const size_t found = isBackwards ? bytes.rfind(wanted) : bytes.find(wanted);
  if (wanted.empty() || found == std::string_view::npos) return noRange;
  if (options & NSDataSearchAnchored && found != (isBackwards ? bytes.size() - wanted.size() : 0)) return noRange;
  return NSMakeRange(range.location + found, wanted.size());
}

- (void)enumerateByteRangesUsingBlock:(void (^)(const void*, NSRange, BOOL*))block {
  BOOL stop = NO;
  if (self.length > 0) block(self.bytes, NSMakeRange(0, self.length), &stop);
}

@end

@implementation NSMutableData

@dynamic length;

+ (instancetype)dataWithCapacity:(NSUInteger)capacity {
  return [[[self alloc] autorelease] initWithCapacity:capacity];
}

+ (instancetype)dataWithLength:(NSUInteger)length {
  return [self dataWithBytes:nullptr length:length];
}

- (instancetype)initWithCapacity:(NSUInteger)capacity {
  _storage = ByteStorage(capacity);
  return self;
}

- (instancetype)initWithLength:(NSUInteger)length {
  return [self initWithBytes:nullptr length:length];
}

- (id)copyWithZone:(NSZone*)zone {
  return [[NSData alloc] initWithData:self];
}

- (void*)mutableBytes {
  return _storage.bytes();
}

- (void)setLength:(NSUInteger)length {
  const NSUInteger kept = std::min(length, self.length);
  _storage.replace(NSMakeRange(kept, self.length - kept), nullptr, length - kept);
}

- (void)appendBytes:(const void*)bytes length:(NSUInteger)length {
  _storage.replace(NSMakeRange(self.length, 0), bytes, length);
}

- (void)appendData:(NSData*)data {
  [self appendBytes:data.bytes length:data.length];
}

- (void)increaseLengthBy:(NSUInteger)extra {
  [self appendBytes:nullptr length:extra];
}

- (void)replaceBytesInRange:(NSRange)range withBytes:(const void*)bytes {
  [self replaceBytesInRange:range withBytes:bytes length:range.length];
}

// The range may run past the end.
- (void)replaceBytesInRange:(NSRange)range withBytes:(const void*)bytes length:(NSUInteger)length {
  checkedRange(NSMakeRange(range.location, 0), self.length);
  _storage.replace(NSMakeRange(range.location, std::min(range.length, self.length - range.location)), bytes, length);
}

- (void)resetBytesInRange:(NSRange)range {
  [self replaceBytesInRange:range withBytes:nullptr];
}

- (void)setData:(NSData*)data {
  [self replaceBytesInRange:NSMakeRange(0, self.length) withBytes:data.bytes length:data.length];
}

@end
