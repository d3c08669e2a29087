#pragma once

#import <Foundation/NSString.h>

typedef NS_OPTIONS(NSUInteger, NSRegularExpressionOptions) {
  NSRegularExpressionCaseInsensitive = 1,
  NSRegularExpressionAllowCommentsAndWhitespace = 2,
  NSRegularExpressionIgnoreMetacharacters = 4,
  NSRegularExpressionDotMatchesLineSeparators = 8,
  NSRegularExpressionAnchorsMatchLines = 16
};
typedef NS_OPTIONS(NSUInteger, NSMatchingOptions) { NSMatchingAnchored = 4 };
typedef NSUInteger NSMatchingFlags;

@interface NSTextCheckingResult : NSObject
@property(readonly) NSRange range;
@property(readonly) NSUInteger numberOfRanges;
- (NSRange)rangeAtIndex:(NSUInteger)index;
- (NSRange)rangeWithName:(NSString*)name;
@end

@interface NSRegularExpression : NSObject
+ (instancetype)regularExpressionWithPattern:(NSString*)pattern
                                     options:(NSRegularExpressionOptions)options
                                       error:(NSError**)error;
- (instancetype)initWithPattern:(NSString*)pattern options:(NSRegularExpressionOptions)options error:(NSError**)error;
@property(readonly, copy) NSString* pattern;
@property(readonly) NSUInteger numberOfCaptureGroups;
+ (NSString*)escapedPatternForString:(NSString*)string;
+ (NSString*)escapedTemplateForString:(NSString*)string;

- (void)enumerateMatchesInString:(NSString*)string
                         options:(NSMatchingOptions)options
                           range:(NSRange)range
                      usingBlock:(void (^)(NSTextCheckingResult* match, NSMatchingFlags flags, BOOL* stop))block;
- (NSArray<NSTextCheckingResult*>*)matchesInString:(NSString*)string
                                           options:(NSMatchingOptions)options
                                             range:(NSRange)range;
- (NSUInteger)numberOfMatchesInString:(NSString*)string options:(NSMatchingOptions)options range:(NSRange)range;
- (NSTextCheckingResult*)firstMatchInString:(NSString*)string options:(NSMatchingOptions)options range:(NSRange)range;
- (NSRange)rangeOfFirstMatchInString:(NSString*)string options:(NSMatchingOptions)options range:(NSRange)range;
- (NSString*)stringByReplacingMatchesInString:(NSString*)string
                                      options:(NSMatchingOptions)options
                                        range:(NSRange)range
                                 withTemplate:(NSString*)replacement;
- (NSUInteger)replaceMatchesInString:(NSMutableString*)string
                             options:(NSMatchingOptions)options
                               range:(NSRange)range
                        withTemplate:(NSString*)replacement;
@end
