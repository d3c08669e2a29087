#include "foundation/files/errors.hpp"

#import <Foundation/NSDictionary.h>
#import <Foundation/NSPathUtilities.h>
#import <Foundation/NSURL.h>

namespace metalloid::runtime {
namespace {

NSInteger codeOf(Access access, int number) {
  const bool reads = access == Access::Read;
  switch (number) {
  case ENOENT: return reads ? NSFileReadNoSuchFileError : NSFileNoSuchFileError;
  case EACCES:
  case EPERM: return reads ? NSFileReadNoPermissionError : NSFileWriteNoPermissionError;
  case ENAMETOOLONG: return reads ? NSFileReadInvalidFileNameError : NSFileWriteInvalidFileNameError;
  case EEXIST: return NSFileWriteFileExistsError;
  case ENOSPC:
  case EDQUOT: return NSFileWriteOutOfSpaceError;
  case EROFS: return NSFileWriteVolumeReadOnlyError;
  default: return reads ? NSFileReadUnknownError : NSFileWriteUnknownError;
  }
}

} // namespace

NSError* cocoaError(NSInteger code, std::string_view description, NSDictionary* details) {
  NSMutableDictionary* userInfo = [NSMutableDictionary dictionaryWithObject:stringWith(description)
                                                                     forKey:NSLocalizedDescriptionKey];
  [userInfo addEntriesFromDictionary:details];
  return [NSError errorWithDomain:NSCocoaErrorDomain code:code userInfo:userInfo];
}

NSError* fileError(NSInteger code, NSString* path, std::string_view problem, NSError* cause) {
  NSMutableDictionary* details = [NSMutableDictionary dictionary];
  details[NSFilePathErrorKey] = path;
  details[NSUnderlyingErrorKey] = cause;
  return cocoaError(code, fmt::format("The file “{}” {}.", textOf(path.lastPathComponent), problem), details);
}

NSError* systemError(Access access, NSString* path, int number) {
  NSError* cause = [NSError errorWithDomain:NSPOSIXErrorDomain code:number userInfo:nil];
  const char* action = access == Access::Read ? "opened" : "changed";
  if (!path)
    return cocoaError(codeOf(access, ENAMETOOLONG), fmt::format("The file couldn’t be {}: its path is nil.", action));
  return fileError(codeOf(access, number), path,
                   fmt::format("couldn’t be {}: {}", action, textOf(cause.localizedFailureReason)), cause);
}

NSString* localPath(NSURL* url, Access access, NSError** error) {
  if (url.fileURL) return url.path;
  const NSInteger code = access == Access::Read ? NSFileReadUnsupportedSchemeError : NSFileWriteUnsupportedSchemeError;
  report(error, url ? cocoaError(code, fmt::format("The URL “{}” is no file URL.", textOf(url.absoluteString)))
                    : systemError(access, nil));
  return nil;
}

} // namespace metalloid::runtime
