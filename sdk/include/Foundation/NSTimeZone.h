#pragma once

#import <Foundation/NSObject.h>

@class NSDate;

// The process's own zone, or a fixed offset.
@interface NSTimeZone : NSObject <NSCopying>
@property(class, readonly, copy) NSTimeZone* localTimeZone;
@property(class, readonly, copy) NSTimeZone* systemTimeZone;
@property(class, readonly, copy) NSTimeZone* defaultTimeZone;
+ (instancetype)timeZoneForSecondsFromGMT:(NSInteger)seconds;
// These two know "UTC" and "GMT".
+ (instancetype)timeZoneWithName:(NSString*)name;
+ (instancetype)timeZoneWithAbbreviation:(NSString*)abbreviation;

@property(readonly) NSInteger secondsFromGMT;
- (NSInteger)secondsFromGMTForDate:(NSDate*)date;
@end
