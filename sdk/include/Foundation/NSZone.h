#pragma once

#import <Foundation/NSObjCRuntime.h>

#include <unistd.h>

typedef struct _NSZone NSZone;

NS_INLINE NSUInteger NSPageSize(void) { return (NSUInteger)sysconf(_SC_PAGESIZE); }
NS_INLINE NSUInteger NSRoundDownToMultipleOfPageSize(NSUInteger bytes) { return bytes / NSPageSize() * NSPageSize(); }
NS_INLINE NSUInteger NSRoundUpToMultipleOfPageSize(NSUInteger bytes) {
  return NSRoundDownToMultipleOfPageSize(bytes + NSPageSize() - 1);
}
