#pragma once

#import <Foundation/NSEnumerator.h>

@interface NSSet<__covariant ObjectType> : NSObject <NSCopying, NSMutableCopying, NSFastEnumeration>
+ (instancetype)set;
+ (instancetype)setWithObject:(ObjectType)object;
+ (instancetype)setWithObjects:(ObjectType)first, ... NS_REQUIRES_NIL_TERMINATION;
+ (instancetype)setWithObjects:(const ObjectType[])objects count:(NSUInteger)count;
+ (instancetype)setWithArray:(NSArray<ObjectType>*)array;
+ (instancetype)setWithSet:(NSSet<ObjectType>*)other;
- (instancetype)initWithObjects:(ObjectType)first, ... NS_REQUIRES_NIL_TERMINATION;
- (instancetype)initWithObjects:(const ObjectType[])objects count:(NSUInteger)count;
- (instancetype)initWithArray:(NSArray<ObjectType>*)array;
- (instancetype)initWithSet:(NSSet<ObjectType>*)other;

@property(readonly) NSUInteger count;
@property(readonly, copy) NSArray<ObjectType>* allObjects;
- (ObjectType)anyObject;
- (ObjectType)member:(ObjectType)object;
- (BOOL)containsObject:(ObjectType)object;
- (BOOL)intersectsSet:(NSSet<ObjectType>*)other;
- (BOOL)isSubsetOfSet:(NSSet<ObjectType>*)other;
- (BOOL)isEqualToSet:(NSSet<ObjectType>*)other;

- (NSSet<ObjectType>*)setByAddingObject:(ObjectType)object;
- (NSSet<ObjectType>*)setByAddingObjectsFromSet:(NSSet<ObjectType>*)other;
- (NSSet<ObjectType>*)setByAddingObjectsFromArray:(NSArray<ObjectType>*)array;
- (NSSet<ObjectType>*)objectsPassingTest:(BOOL (^)(ObjectType object, BOOL* stop))test;
- (NSEnumerator<ObjectType>*)objectEnumerator;
- (void)enumerateObjectsUsingBlock:(void (^)(ObjectType object, BOOL* stop))block;
@end

@interface NSMutableSet<ObjectType> : NSSet <ObjectType>
+ (instancetype)setWithCapacity:(NSUInteger)capacity;
- (instancetype)initWithCapacity:(NSUInteger)capacity;
- (void)addObject:(ObjectType)object;
- (void)addObjectsFromArray:(NSArray<ObjectType>*)array;
- (void)removeObject:(ObjectType)object;
- (void)removeAllObjects;
- (void)unionSet:(NSSet<ObjectType>*)other;
- (void)minusSet:(NSSet<ObjectType>*)other;
- (void)intersectSet:(NSSet<ObjectType>*)other;
- (void)setSet:(NSSet<ObjectType>*)other;
@end
