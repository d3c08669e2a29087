#pragma once

#import <Foundation/NSZone.h>

@class NSCoder;

@protocol NSCopying
- (id)copyWithZone:(NSZone*)zone;
@end

@protocol NSMutableCopying
- (id)mutableCopyWithZone:(NSZone*)zone;
@end

// Classes may adopt these, but there is no archiver to call them.
@protocol NSCoding
- (void)encodeWithCoder:(NSCoder*)coder;
- (instancetype)initWithCoder:(NSCoder*)coder;
@end

@protocol NSSecureCoding <NSCoding>
@property(class, readonly) BOOL supportsSecureCoding;
@end

#if __has_feature(objc_arc)
NS_INLINE CF_RETURNS_RETAINED CFTypeRef CFBridgingRetain(id object) { return (__bridge_retained CFTypeRef)object; }
NS_INLINE id CFBridgingRelease(CFTypeRef CF_CONSUMED object) { return (__bridge_transfer id)object; }
#else
NS_INLINE CF_RETURNS_RETAINED CFTypeRef CFBridgingRetain(id object) { return (CFTypeRef)[object retain]; }
NS_INLINE id CFBridgingRelease(CFTypeRef CF_CONSUMED object) { return [(id)object autorelease]; }
#endif
