#include "foundation/collections/elements.hpp"

#import <Foundation/NSSet.h>

using namespace metalloid::runtime;

namespace {

// Of equal objects, the first stays.
void add(Table& members, const Objects& objects) {
  for (const Ref<NS::Object>& object : objects)
    if (!members.find(object.get())) members.set(object, object);
}

} // namespace

@interface NSSet () {
@protected
  Table _members; // each its own key
}
@end

@implementation NSSet

+ (instancetype)set {
  return [[self new] autorelease];
}

+ (instancetype)setWithObject:(id)object {
  return [self setWithObjects:&object count:1];
}

+ (instancetype)setWithObjects:(id)first, ... {
  METALLOID_VARIADIC(rest, first);
  return [self setWithArray:arrayWith(objectsOf(first, rest))];
}

+ (instancetype)setWithObjects:(const id[])objects count:(NSUInteger)count {
  return [[[self alloc] autorelease] initWithObjects:objects count:count];
}

+ (instancetype)setWithArray:(NSArray*)array {
  return [[[self alloc] autorelease] initWithArray:array];
}

+ (instancetype)setWithSet:(NSSet*)other {
  return [self setWithArray:other.allObjects];
}

- (instancetype)initWithObjects:(id)first, ... {
  METALLOID_VARIADIC(rest, first);
  add(_members, objectsOf(first, rest));
  return self;
}

- (instancetype)initWithObjects:(const id[])objects count:(NSUInteger)count {
  add(_members, objectsOf(objects, count));
  return self;
}

- (instancetype)initWithArray:(NSArray*)array {
  add(_members, objectsOf(array));
  return self;
}

- (instancetype)initWithSet:(NSSet*)other {
  return [self initWithArray:other.allObjects];
}

- (id)copyWithZone:(NSZone*)zone {
  return [self retain];
}

- (id)mutableCopyWithZone:(NSZone*)zone {
  return [[NSMutableSet alloc] initWithSet:self];
}

- (NSString*)description {
  return describeCollection(self);
}

- (NSUInteger)hash {
  return self.count;
}

- (BOOL)isEqual:(id)other {
  return [other isKindOfClass:NSSet.class] && [self isEqualToSet:other];
}

- (BOOL)isEqualToSet:(NSSet*)other {
  return other && other.count == self.count && [self isSubsetOfSet:other];
}

- (NSUInteger)count {
  return _members.entries.size();
}

- (NSArray*)allObjects {
  return arrayWith(column(_members, &Table::Entry::key));
}

- (id)anyObject {
  return _members.entries.empty() ? nil : asId(_members.entries.front().key);
}

- (id)member:(id)object {
  return asId(_members.find(asHandle(object)));
}

- (BOOL)containsObject:(id)object {
  return [self member:object] != nil;
}

- (BOOL)intersectsSet:(NSSet*)other {
  for (id object in self)
    if ([other containsObject:object]) return YES;
  return NO;
}

- (BOOL)isSubsetOfSet:(NSSet*)other {
  for (id object in self)
    if (![other containsObject:object]) return NO;
  return YES;
}

- (NSSet*)setByAddingObject:(id)object {
  return [self setByAddingObjectsFromArray:@[ notNil(object, "object") ]];
}

- (NSSet*)setByAddingObjectsFromSet:(NSSet*)other {
  return [self setByAddingObjectsFromArray:other.allObjects];
}

- (NSSet*)setByAddingObjectsFromArray:(NSArray*)array {
  return [NSSet setWithArray:[self.allObjects arrayByAddingObjectsFromArray:array]];
}

- (NSSet*)objectsPassingTest:(BOOL (^)(id, BOOL*))test {
  NSMutableSet* passing = [NSMutableSet set];
  [self enumerateObjectsUsingBlock:^(id object, BOOL* stop) {
    if (test(object, stop)) [passing addObject:object];
  }];
  return passing;
}

- (NSEnumerator*)objectEnumerator {
  return enumeratorOf(column(_members, &Table::Entry::key));
}

- (NSUInteger)countByEnumeratingWithState:(NSFastEnumerationState*)state
                                  objects:(id[])buffer
                                    count:(NSUInteger)capacity {
  return enumerateKeys(_members, state, buffer, capacity);
}

- (void)enumerateObjectsUsingBlock:(void (^)(id, BOOL*))block {
  notNil(block, "block");
  BOOL stop = NO;
  for (id object in self) {
    block(object, &stop);
    if (stop) break;
  }
}

@end

@implementation NSMutableSet

+ (instancetype)setWithCapacity:(NSUInteger)capacity {
  return [self set];
}

- (instancetype)initWithCapacity:(NSUInteger)capacity {
  return [self init];
}

- (id)copyWithZone:(NSZone*)zone {
  return [[NSSet alloc] initWithSet:self];
}

- (void)addObject:(id)object {
  add(_members, {hold(notNil(object, "object"))});
}

- (void)addObjectsFromArray:(NSArray*)array {
  add(_members, objectsOf(array));
}

- (void)removeObject:(id)object {
  _members.erase(asHandle(notNil(object, "object")));
}

- (void)removeAllObjects {
  _members.clear();
}

- (void)unionSet:(NSSet*)other {
  [self addObjectsFromArray:other.allObjects];
}

- (void)minusSet:(NSSet*)other {
  for (id object in other.allObjects) [self removeObject:object];
}

- (void)intersectSet:(NSSet*)other {
  for (id object in self.allObjects)
    if (![other containsObject:object]) [self removeObject:object];
}

- (void)setSet:(NSSet*)other {
  NSArray* objects = other.allObjects;
  [self removeAllObjects];
  [self addObjectsFromArray:objects];
}

@end
