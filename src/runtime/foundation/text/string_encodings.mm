#include "foundation/files/errors.hpp"
#include "foundation/text/contents.hpp"
#include "foundation/text/encoding.hpp"

#import <Foundation/NSData.h>

using namespace metalloid::runtime;

namespace {

id initWithFile(NSString* string, NSString* path, NSData* data, NSStringEncoding encoding, NSError** error) {
  if (!data) return abandon(string);
  string = [string initWithData:data encoding:encoding];
  if (!string)
    report(error, fileError(NSFileReadInapplicableStringEncodingError, path,
                            "couldn’t be opened using the text encoding that was given"));
  return string;
}

} // namespace

@implementation NSString (NSEncodings)

+ (NSStringEncoding)defaultCStringEncoding {
  return NSUTF8StringEncoding;
}

+ (instancetype)stringWithUTF8String:(const char*)text {
  return [self stringWithCString:notNil(text, "C string") encoding:NSUTF8StringEncoding];
}

+ (id)stringWithCString:(const char*)text {
  return [self stringWithUTF8String:text];
}

+ (instancetype)stringWithCString:(const char*)text encoding:(NSStringEncoding)encoding {
  notNil(text, "C string");
  return [[[self alloc] initWithCString:text encoding:encoding] autorelease];
}

+ (id)stringWithContentsOfFile:(NSString*)path {
  return [self stringWithContentsOfFile:path usedEncoding:nullptr error:nil];
}

+ (id)stringWithContentsOfURL:(NSURL*)url {
  return [self stringWithContentsOfURL:url usedEncoding:nullptr error:nil];
}

+ (instancetype)stringWithContentsOfFile:(NSString*)path encoding:(NSStringEncoding)encoding error:(NSError**)error {
  return [[[self alloc] initWithContentsOfFile:path encoding:encoding error:error] autorelease];
}

+ (instancetype)stringWithContentsOfFile:(NSString*)path usedEncoding:(NSStringEncoding*)used error:(NSError**)error {
  return [[[self alloc] initWithContentsOfFile:path usedEncoding:used error:error] autorelease];
}

+ (instancetype)stringWithContentsOfURL:(NSURL*)url encoding:(NSStringEncoding)encoding error:(NSError**)error {
  return [[[self alloc] initWithContentsOfURL:url encoding:encoding error:error] autorelease];
}

+ (instancetype)stringWithContentsOfURL:(NSURL*)url usedEncoding:(NSStringEncoding*)used error:(NSError**)error {
  NSString* path = localPath(url, Access::Read, error);
  return path ? [self stringWithContentsOfFile:path usedEncoding:used error:error] : nil;
}

- (instancetype)initWithUTF8String:(const char*)text {
  return [self initWithCString:text encoding:NSUTF8StringEncoding];
}

- (instancetype)initWithCString:(const char*)text encoding:(NSStringEncoding)encoding {
  return [self initWithBytes:text length:std::strlen(notNil(text, "C string")) encoding:encoding];
}

- (instancetype)initWithData:(NSData*)data encoding:(NSStringEncoding)encoding {
  return [self initWithBytes:data.bytes length:data.length encoding:encoding];
}

- (instancetype)initWithBytes:(const void*)bytes length:(NSUInteger)length encoding:(NSStringEncoding)encoding {
  std::optional<Text> text = decode({static_cast<const char*>(bytes), bytes ? length : 0}, encoding);
  if (!text) return abandon(self);
  contentsOf(self) = std::move(*text);
  return self;
}

- (instancetype)initWithBytesNoCopy:(void*)bytes
                             length:(NSUInteger)length
                           encoding:(NSStringEncoding)encoding
                       freeWhenDone:(BOOL)frees {
  self = [self initWithBytes:bytes length:length encoding:encoding];
  if (self && frees) std::free(bytes);
  return self;
}

- (id)initWithContentsOfFile:(NSString*)path {
  return [self initWithContentsOfFile:path usedEncoding:nullptr error:nil];
}

- (instancetype)initWithContentsOfFile:(NSString*)path encoding:(NSStringEncoding)encoding error:(NSError**)error {
  return initWithFile(self, path, [NSData dataWithContentsOfFile:path options:0 error:error], encoding, error);
}

- (instancetype)initWithContentsOfFile:(NSString*)path usedEncoding:(NSStringEncoding*)used error:(NSError**)error {
  NSData* data = [NSData dataWithContentsOfFile:path options:0 error:error];
  const NSStringEncoding encoding = guessEncoding(bytesOf(data));
  if (used) *used = encoding;
  return initWithFile(self, path, data, encoding, error);
}

- (instancetype)initWithContentsOfURL:(NSURL*)url encoding:(NSStringEncoding)encoding error:(NSError**)error {
  NSString* path = localPath(url, Access::Read, error);
  return path ? [self initWithContentsOfFile:path encoding:encoding error:error] : abandon(self);
}

- (const char*)UTF8String {
  return textOf(self).data();
}

- (const char*)cString {
  return self.UTF8String;
}

- (const char*)cStringUsingEncoding:(NSStringEncoding)encoding {
  if (encoding == NSUTF8StringEncoding) return self.UTF8String;
  NSString* unchanging = [[self copy] autorelease];
  return [self canBeConvertedToEncoding:encoding]
             ? asHandle<NS::String>(unchanging)->cString(NS::StringEncoding(encoding))
             : nullptr;
}

- (BOOL)getCString:(char*)buffer maxLength:(NSUInteger)size encoding:(NSStringEncoding)encoding {
  const std::optional<std::string> bytes = encodeWithoutMark(viewOf(self), encoding);
  if (!bytes || bytes->size() >= size) return NO;
  std::memcpy(buffer, bytes->c_str(), bytes->size() + 1);
  return YES;
}

- (NSUInteger)lengthOfBytesUsingEncoding:(NSStringEncoding)encoding {
  return asHandle<NS::String>(self)->lengthOfBytes(NS::StringEncoding(encoding));
}

- (NSUInteger)maximumLengthOfBytesUsingEncoding:(NSStringEncoding)encoding {
  return self.length * (encoding == NSASCIIStringEncoding ? 1 : encoding == NSUTF8StringEncoding ? 3 : 4);
}

- (BOOL)canBeConvertedToEncoding:(NSStringEncoding)encoding {
  return encode(viewOf(self), encoding).has_value();
}

- (NSData*)dataUsingEncoding:(NSStringEncoding)encoding {
  return [self dataUsingEncoding:encoding allowLossyConversion:NO];
}

- (NSData*)dataUsingEncoding:(NSStringEncoding)encoding allowLossyConversion:(BOOL)lossy {
  const std::optional<std::string> bytes = encode(viewOf(self), encoding, lossy);
  return bytes ? dataWith(*bytes) : nil;
}

- (BOOL)writeToFile:(NSString*)path atomically:(BOOL)atomic {
  return [self writeToFile:path atomically:atomic encoding:NSUTF8StringEncoding error:nil];
}

- (BOOL)writeToFile:(NSString*)path atomically:(BOOL)atomic encoding:(NSStringEncoding)encoding error:(NSError**)error {
  if (NSData* data = [self dataUsingEncoding:encoding])
    return [data writeToFile:path options:atomic ? NSDataWritingAtomic : 0 error:error];
  return report(error, fileError(NSFileWriteInapplicableStringEncodingError, path,
                                 "couldn’t be saved using the text encoding that was given"));
}

- (BOOL)writeToURL:(NSURL*)url atomically:(BOOL)atomic encoding:(NSStringEncoding)encoding error:(NSError**)error {
  NSString* path = localPath(url, Access::Write, error);
  return path && [self writeToFile:path atomically:atomic encoding:encoding error:error];
}

@end
