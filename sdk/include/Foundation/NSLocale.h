#pragma once

#import <Foundation/NSObject.h>

// A name alone: text is always formatted as in English.
@interface NSLocale : NSObject <NSCopying>
@property(class, readonly, copy) NSLocale* currentLocale;
+ (instancetype)localeWithLocaleIdentifier:(NSString*)identifier;
- (instancetype)initWithLocaleIdentifier:(NSString*)identifier;
@property(readonly, copy) NSString* localeIdentifier;
@end
