#pragma once

#import <Foundation/NSException.h>

FOUNDATION_EXPORT NSExceptionName const NSUndefinedKeyException;

@interface NSObject (NSKeyValueCoding)
- (id)valueForKey:(NSString*)key;
- (id)valueForKeyPath:(NSString*)path;
- (id)valueForUndefinedKey:(NSString*)key;
- (void)setValue:(id)value forKey:(NSString*)key;
- (void)setValue:(id)value forUndefinedKey:(NSString*)key;
@end
