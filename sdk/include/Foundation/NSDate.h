#pragma once

#import <Foundation/NSObject.h>

#define NSTimeIntervalSince1970 978307200.0

@interface NSDate : NSObject <NSCopying>
+ (instancetype)date;
+ (instancetype)dateWithTimeIntervalSinceNow:(NSTimeInterval)seconds;
+ (instancetype)dateWithTimeIntervalSince1970:(NSTimeInterval)seconds;
+ (instancetype)dateWithTimeIntervalSinceReferenceDate:(NSTimeInterval)seconds;
+ (instancetype)dateWithTimeInterval:(NSTimeInterval)seconds sinceDate:(NSDate*)date;
- (instancetype)initWithTimeIntervalSinceNow:(NSTimeInterval)seconds;
- (instancetype)initWithTimeIntervalSince1970:(NSTimeInterval)seconds;
- (instancetype)initWithTimeIntervalSinceReferenceDate:(NSTimeInterval)seconds;
@property(class, readonly, copy) NSDate* now;
@property(class, readonly, copy) NSDate* distantFuture;
@property(class, readonly, copy) NSDate* distantPast;
@property(class, readonly) NSTimeInterval timeIntervalSinceReferenceDate;

@property(readonly) NSTimeInterval timeIntervalSinceReferenceDate;
@property(readonly) NSTimeInterval timeIntervalSinceNow;
@property(readonly) NSTimeInterval timeIntervalSince1970;
- (NSTimeInterval)timeIntervalSinceDate:(NSDate*)other;
- (instancetype)dateByAddingTimeInterval:(NSTimeInterval)seconds;
- (NSDate*)earlierDate:(NSDate*)other;
- (NSDate*)laterDate:(NSDate*)other;
- (NSComparisonResult)compare:(NSDate*)other;
- (BOOL)isEqualToDate:(NSDate*)other;
@end
