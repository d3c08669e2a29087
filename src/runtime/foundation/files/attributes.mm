#include "foundation/files/errors.hpp"
#include "foundation/values/date.hpp"

#import <Foundation/NSFileManager.h>
#import <Foundation/NSValue.h>
#include <fcntl.h>
#include <sys/stat.h>

using namespace metalloid::runtime;

NSFileAttributeKey const NSFileSize = @"NSFileSize";
NSFileAttributeKey const NSFileModificationDate = @"NSFileModificationDate";
NSFileAttributeKey const NSFilePosixPermissions = @"NSFilePosixPermissions";
NSFileAttributeKey const NSFileType = @"NSFileType";
NSFileAttributeType const NSFileTypeRegular = @"NSFileTypeRegular";
NSFileAttributeType const NSFileTypeDirectory = @"NSFileTypeDirectory";
NSFileAttributeType const NSFileTypeSymbolicLink = @"NSFileTypeSymbolicLink";
NSFileAttributeType const NSFileTypeUnknown = @"NSFileTypeUnknown";

namespace {

NSFileAttributeType typeOf(mode_t mode) {
  switch (mode & S_IFMT) {
  case S_IFREG: return NSFileTypeRegular;
  case S_IFDIR: return NSFileTypeDirectory;
  case S_IFLNK: return NSFileTypeSymbolicLink;
  default: return NSFileTypeUnknown;
  }
}

} // namespace

@implementation NSFileManager (NSFileAttributes)

- (NSDictionary*)attributesOfItemAtPath:(NSString*)path error:(NSError**)error {
  struct stat status{};
  if (lstat(systemPath(path), &status) != 0) {
    report(error, systemError(Access::Read, path));
    return nil;
  }
  const double modified = double(status.st_mtim.tv_sec) + double(status.st_mtim.tv_nsec) * 1e-9;
  return @{
    NSFileSize : @(status.st_size),
    NSFileModificationDate : [NSDate dateWithTimeIntervalSince1970:modified],
    NSFilePosixPermissions : @(status.st_mode & ALLPERMS),
    NSFileType : typeOf(status.st_mode)
  };
}

- (BOOL)setAttributes:(NSDictionary*)attributes ofItemAtPath:(NSString*)path error:(NSError**)error {
  bool isDone = !attributes[NSFilePosixPermissions] || chmod(systemPath(path), attributes.filePosixPermissions) == 0;
  if (NSDate* modified = attributes.fileModificationDate; modified && isDone) {
    const timespec times[] = {{0, UTIME_OMIT}, timespecOf(modified)};
    isDone = utimensat(AT_FDCWD, systemPath(path), times, 0) == 0;
  }
  return isDone || report(error, systemError(Access::Write, path));
}

@end

@implementation NSDictionary (NSFileAttributes)

- (unsigned long long)fileSize {
  return [self[NSFileSize] unsignedLongLongValue];
}

- (NSDate*)fileModificationDate {
  return self[NSFileModificationDate];
}

- (NSUInteger)filePosixPermissions {
  return [self[NSFilePosixPermissions] unsignedIntegerValue];
}

- (NSString*)fileType {
  return self[NSFileType];
}

@end
