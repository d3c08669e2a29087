#pragma once

#import <Foundation/NSDate.h>
#import <Foundation/NSLocale.h>
#import <Foundation/NSTimeZone.h>

typedef NS_ENUM(NSUInteger, NSDateFormatterStyle) {
  NSDateFormatterNoStyle,
  NSDateFormatterShortStyle,
  NSDateFormatterMediumStyle,
  NSDateFormatterLongStyle,
  NSDateFormatterFullStyle
};

@interface NSDateFormatter : NSObject
+ (NSString*)localizedStringFromDate:(NSDate*)date
                           dateStyle:(NSDateFormatterStyle)dateStyle
                           timeStyle:(NSDateFormatterStyle)timeStyle;
@property(copy) NSString* dateFormat;
@property NSDateFormatterStyle dateStyle;
@property NSDateFormatterStyle timeStyle;
@property(copy) NSLocale* locale;
@property(copy) NSTimeZone* timeZone;
- (NSString*)stringFromDate:(NSDate*)date;
- (NSDate*)dateFromString:(NSString*)string;
@end

@interface NSISO8601DateFormatter : NSDateFormatter
@end
