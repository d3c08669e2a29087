// On macOS a dispatch_data_t may be cast to an NSData. Here it passes such messages to a view of its bytes.
#include "foundation/ids.hpp"
#include "objc/dispatch/data.hpp"

#import <Foundation/NSData.h>

using namespace metalloid::runtime;

namespace {

NSData* viewAsData(dispatch_data_t data) {
  const std::string_view bytes = metalloid::dispatch::bytesOf(data);
  const auto keepsData = ^(void*, NSUInteger) {
    [data self];
  };
  return [[[NSData alloc] initWithBytesNoCopy:const_cast<char*>(bytes.data()) length:bytes.size()
                                  deallocator:keepsData] autorelease];
}

} // namespace

@implementation dispatch_data_s (NSData)

- (id)forwardingTargetForSelector:(SEL)selector {
  return [NSData instancesRespondToSelector:selector] ? viewAsData(self) : nil;
}

- (BOOL)isKindOfClass:(Class)type {
  return type == NSData.class || [super isKindOfClass:type];
}

- (BOOL)isEqual:(id)other {
  return [viewAsData(self) isEqual:other];
}

- (NSUInteger)hash {
  return viewAsData(self).hash;
}

@end
