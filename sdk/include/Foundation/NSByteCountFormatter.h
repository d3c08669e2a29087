#pragma once

#import <Foundation/NSObject.h>

typedef NS_ENUM(NSInteger, NSByteCountFormatterCountStyle) {
  NSByteCountFormatterCountStyleFile,
  NSByteCountFormatterCountStyleMemory,
  NSByteCountFormatterCountStyleDecimal,
  NSByteCountFormatterCountStyleBinary
};

@interface NSByteCountFormatter : NSObject
+ (NSString*)stringFromByteCount:(long long)count countStyle:(NSByteCountFormatterCountStyle)style;
@property NSByteCountFormatterCountStyle countStyle;
- (NSString*)stringFromByteCount:(long long)count;
@end
