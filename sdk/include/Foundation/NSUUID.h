#pragma once

#import <Foundation/NSObject.h>

@interface NSUUID : NSObject <NSCopying>
+ (instancetype)UUID;
- (instancetype)initWithUUIDString:(NSString*)string;
- (instancetype)initWithUUIDBytes:(const unsigned char*)bytes;
- (void)getUUIDBytes:(unsigned char*)bytes;
@property(readonly, copy) NSString* UUIDString;
@end
