#include "foundation/files/descriptors.hpp"
#include "support/file.hpp"

#import <Foundation/NSData.h>
#include <fcntl.h>
#include <sys/mman.h>
#include <sys/stat.h>

using namespace metalloid::runtime;

namespace {

// Nil for a file that cannot be mapped, such as a pipe or an empty one. The pages are private, so the data may change.
NSData* initMapping(NSData* data, int descriptor) {
  struct stat status{};
  if (fstat(descriptor, &status) != 0) return nil;
  void* pages = mmap(nullptr, status.st_size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_NORESERVE, descriptor, 0);
  if (pages == MAP_FAILED) return nil;
  return [data initWithBytesNoCopy:pages
                            length:status.st_size
                       deallocator:^(void* bytes, NSUInteger length) {
                         munmap(bytes, length);
                       }];
}

// The result takes over the bytes that were read, without a copy.
NSData* initReading(NSData* data, int descriptor) {
  @autoreleasepool {
    NSMutableData* contents = readUpTo(descriptor);
    if (!contents) return nil;
    return [data initWithBytesNoCopy:contents.mutableBytes
                              length:contents.length
                         deallocator:^(void*, NSUInteger) {
                           contents.length = 0;
                         }];
  }
}

// Gives errno's value for a failure, or 0.
int writeInPlace(NSString* path, std::string_view bytes, int flags) {
  const int descriptor = open(systemPath(path), O_WRONLY | O_CREAT | O_CLOEXEC | flags, DEFFILEMODE);
  if (descriptor < 0) return errno;
  const int problem = writeAll(descriptor, bytes) ? 0 : errno;
  return close(descriptor) == 0 || problem ? problem : errno;
}

// A device or a pipe is written to, and never replaced.
bool isReplaceable(NSString* path) {
  struct stat status{};
  return path.length > 0 && (stat(systemPath(path), &status) != 0 || S_ISREG(status.st_mode));
}

} // namespace

@implementation NSData (NSFiles)

+ (instancetype)dataWithContentsOfFile:(NSString*)path {
  return [self dataWithContentsOfFile:path options:0 error:nil];
}

+ (instancetype)dataWithContentsOfFile:(NSString*)path options:(NSDataReadingOptions)options error:(NSError**)error {
  return [[[self alloc] initWithContentsOfFile:path options:options error:error] autorelease];
}

+ (instancetype)dataWithContentsOfURL:(NSURL*)url {
  return [self dataWithContentsOfURL:url options:0 error:nil];
}

+ (instancetype)dataWithContentsOfURL:(NSURL*)url options:(NSDataReadingOptions)options error:(NSError**)error {
  return [[[self alloc] initWithContentsOfURL:url options:options error:error] autorelease];
}

- (instancetype)initWithContentsOfFile:(NSString*)path {
  return [self initWithContentsOfFile:path options:0 error:nil];
}

- (instancetype)initWithContentsOfFile:(NSString*)path options:(NSDataReadingOptions)options error:(NSError**)error {
  const int descriptor = open(systemPath(path), O_RDONLY | O_CLOEXEC);
  const bool maps = options & (NSDataReadingMappedIfSafe | NSDataReadingMappedAlways);
  const bool isRead = descriptor >= 0 && ((maps && initMapping(self, descriptor)) || initReading(self, descriptor));
  if (!isRead) report(error, systemError(Access::Read, path));
  if (descriptor >= 0) close(descriptor);
  return isRead ? self : abandon(self);
}

- (instancetype)initWithContentsOfURL:(NSURL*)url {
  return [self initWithContentsOfURL:url options:0 error:nil];
}

- (instancetype)initWithContentsOfURL:(NSURL*)url options:(NSDataReadingOptions)options error:(NSError**)error {
  NSString* path = localPath(url, Access::Read, error);
  return path ? [self initWithContentsOfFile:path options:options error:error] : abandon(self);
}

- (BOOL)writeToFile:(NSString*)path atomically:(BOOL)atomic {
  return [self writeToFile:path options:atomic ? NSDataWritingAtomic : 0 error:nil];
}

- (BOOL)writeToFile:(NSString*)path options:(NSDataWritingOptions)options error:(NSError**)error {
  const bool mustBeNew = options & NSDataWritingWithoutOverwriting;
  const int problem = options & NSDataWritingAtomic && !mustBeNew && isReplaceable(path)
                          ? metalloid::replaceFile(textOf(path), {bytesOf(self)}).value()
                          : writeInPlace(path, bytesOf(self), mustBeNew ? O_EXCL : O_TRUNC);
  return problem == 0 || report(error, systemError(Access::Write, path, problem));
}

- (BOOL)writeToURL:(NSURL*)url atomically:(BOOL)atomic {
  return [self writeToURL:url options:atomic ? NSDataWritingAtomic : 0 error:nil];
}

- (BOOL)writeToURL:(NSURL*)url options:(NSDataWritingOptions)options error:(NSError**)error {
  NSString* path = localPath(url, Access::Write, error);
  return path && [self writeToFile:path options:options error:error];
}

@end
