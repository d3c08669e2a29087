// The errors of NSCocoaErrorDomain.
#pragma once

#include "foundation/ids.hpp"

#import <Foundation/FoundationErrors.h>

namespace metalloid::runtime {

enum class Access { Read, Write };

NSError* cocoaError(NSInteger code, std::string_view description, NSDictionary* details = nil);

// `problem` goes on from "The file “name”".
NSError* fileError(NSInteger code, NSString* path, std::string_view problem, NSError* cause = nil);
NSError* systemError(Access access, NSString* path, int number = errno);

// Gives the program the error, if it asked for one. The result is NO.
inline BOOL report(NSError** destination, NSError* error) {
  if (destination) *destination = error;
  return NO;
}

// Nil with an error, unless the URL names a file.
NSString* localPath(NSURL* url, Access access, NSError** error);

// For the system's calls. Nil is the empty path, which names no file.
inline const char* systemPath(NSString* path) { return textOf(path).data(); }

} // namespace metalloid::runtime
