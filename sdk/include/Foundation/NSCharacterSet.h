#pragma once

#import <Foundation/NSString.h>

@interface NSCharacterSet : NSObject <NSCopying, NSMutableCopying>
+ (instancetype)whitespaceCharacterSet;
+ (instancetype)whitespaceAndNewlineCharacterSet;
+ (instancetype)newlineCharacterSet;
+ (instancetype)controlCharacterSet;
+ (instancetype)decimalDigitCharacterSet;
+ (instancetype)letterCharacterSet;
+ (instancetype)lowercaseLetterCharacterSet;
+ (instancetype)uppercaseLetterCharacterSet;
+ (instancetype)alphanumericCharacterSet;
+ (instancetype)punctuationCharacterSet;
+ (instancetype)URLPathAllowedCharacterSet;
+ (instancetype)URLQueryAllowedCharacterSet;
+ (instancetype)characterSetWithRange:(NSRange)range;
+ (instancetype)characterSetWithCharactersInString:(NSString*)string;

@property(readonly, copy) NSCharacterSet* invertedSet;
- (BOOL)characterIsMember:(unichar)character;
- (BOOL)longCharacterIsMember:(UTF32Char)character;
- (BOOL)isSupersetOfSet:(NSCharacterSet*)other;
@end

@interface NSMutableCharacterSet : NSCharacterSet
- (void)addCharactersInRange:(NSRange)range;
- (void)removeCharactersInRange:(NSRange)range;
- (void)addCharactersInString:(NSString*)string;
- (void)removeCharactersInString:(NSString*)string;
- (void)formUnionWithCharacterSet:(NSCharacterSet*)other;
- (void)formIntersectionWithCharacterSet:(NSCharacterSet*)other;
- (void)invert;
@end
