// What forwarding needs of NSMethodSignature and NSInvocation.
#pragma once

#include "objc/call.hpp"

#import <Foundation/NSInvocation.h>

@interface NSMethodSignature ()
- (const metalloid::objc::Signature&)metalloidTypes;
@end

@interface NSInvocation ()
- (metalloid::objc::Values&)metalloidValues;
@end
