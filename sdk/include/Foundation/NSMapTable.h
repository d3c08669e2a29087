#pragma once

#import <Foundation/NSDictionary.h>

typedef NS_OPTIONS(NSUInteger, NSPointerFunctionsOptions) {
  NSPointerFunctionsStrongMemory = 0,
  NSPointerFunctionsWeakMemory = 5,
  NSPointerFunctionsObjectPersonality = 0,
  NSPointerFunctionsObjectPointerPersonality = 2 << 8,
  NSPointerFunctionsCopyIn = 1 << 16,
  NSMapTableStrongMemory = NSPointerFunctionsStrongMemory,
  NSMapTableWeakMemory = NSPointerFunctionsWeakMemory,
  NSMapTableObjectPointerPersonality = NSPointerFunctionsObjectPointerPersonality,
  NSMapTableCopyIn = NSPointerFunctionsCopyIn
};

// A dictionary whose keys need no copying. An entry is gone once its weak key or its weak object is.
@interface NSMapTable<KeyType, ObjectType> : NSObject <NSFastEnumeration>
+ (NSMapTable<KeyType, ObjectType>*)strongToStrongObjectsMapTable;
+ (NSMapTable<KeyType, ObjectType>*)strongToWeakObjectsMapTable;
+ (NSMapTable<KeyType, ObjectType>*)weakToStrongObjectsMapTable;
+ (NSMapTable<KeyType, ObjectType>*)weakToWeakObjectsMapTable;
+ (NSMapTable<KeyType, ObjectType>*)mapTableWithKeyOptions:(NSPointerFunctionsOptions)keyOptions
                                              valueOptions:(NSPointerFunctionsOptions)valueOptions;
- (instancetype)initWithKeyOptions:(NSPointerFunctionsOptions)keyOptions
                      valueOptions:(NSPointerFunctionsOptions)valueOptions
                          capacity:(NSUInteger)capacity;

@property(readonly) NSUInteger count;
- (ObjectType)objectForKey:(KeyType)key;
- (void)setObject:(ObjectType)object forKey:(KeyType)key;
- (void)removeObjectForKey:(KeyType)key;
- (void)removeAllObjects;
- (NSEnumerator<KeyType>*)keyEnumerator;
- (NSEnumerator<ObjectType>*)objectEnumerator;
@end
