#pragma once

#import <Foundation/NSLocale.h>
#import <Foundation/NSValue.h>

typedef NS_ENUM(NSUInteger, NSNumberFormatterStyle) {
  NSNumberFormatterNoStyle = 0,
  NSNumberFormatterDecimalStyle = 1,
  NSNumberFormatterPercentStyle = 3
};

@interface NSNumberFormatter : NSObject
+ (NSString*)localizedStringFromNumber:(NSNumber*)number numberStyle:(NSNumberFormatterStyle)style;
@property NSNumberFormatterStyle numberStyle;
@property NSUInteger minimumFractionDigits;
@property(nonatomic) NSUInteger maximumFractionDigits;
@property(nonatomic) BOOL usesGroupingSeparator;
@property(copy) NSString* groupingSeparator;
@property(copy) NSLocale* locale;
- (NSString*)stringFromNumber:(NSNumber*)number;
- (NSNumber*)numberFromString:(NSString*)string;
@end
