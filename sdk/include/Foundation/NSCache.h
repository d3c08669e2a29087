#pragma once

#import <Foundation/NSObject.h>

// Any thread may use it. Keys are retained, not copied. Past a limit, what has gone unused for longest is dropped.
@interface NSCache<KeyType, ObjectType> : NSObject
@property(copy) NSString* name;
// Zero stands for no limit.
@property NSUInteger countLimit;
@property NSUInteger totalCostLimit;

- (ObjectType)objectForKey:(KeyType)key;
- (void)setObject:(ObjectType)object forKey:(KeyType)key;
- (void)setObject:(ObjectType)object forKey:(KeyType)key cost:(NSUInteger)cost;
- (void)removeObjectForKey:(KeyType)key;
- (void)removeAllObjects;
@end
