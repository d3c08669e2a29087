#include <objc/NSObject.h>
#include <objc/runtime.h>

// The class of what @protocol gives.
@interface Protocol : NSObject
@end

@implementation Protocol

- (id)copyWithZone:(struct _NSZone*)zone {
  return self;
}

@end
