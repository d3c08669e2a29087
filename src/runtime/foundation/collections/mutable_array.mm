#include "foundation/collections/elements.hpp"

#import <Foundation/NSIndexSet.h>

using namespace metalloid::runtime;

namespace {

Objects& changing(NSMutableArray* array) {
  ++arrayState(array).mutations;
  return arrayState(array).objects;
}

// The removed objects are released last, since their `dealloc` may use the array.
void splice(NSMutableArray* array, NSRange range, const Objects& inserted, const char* call = __builtin_FUNCTION()) {
  checkedRange(range, array.count, call);
  Objects& objects = changing(array);
  const auto first = objects.begin() + range.location, last = first + range.length;
  const Objects removed(std::move_iterator{first}, std::move_iterator{last});
  objects.insert(objects.erase(first, last), inserted.begin(), inserted.end());
}

// `isUnwanted` takes an object and its index.
void removeIf(NSMutableArray* array, auto isUnwanted) {
  Objects kept;
  for (NSUInteger i = 0; i < array.count; ++i)
    if (!isUnwanted(array[i], i)) kept.push_back(hold(array[i]));
  if (kept.size() < array.count) changing(array).swap(kept);
}

} // namespace

@implementation NSMutableArray

+ (instancetype)arrayWithCapacity:(NSUInteger)capacity {
  return [self array];
}

- (instancetype)initWithCapacity:(NSUInteger)capacity {
  return [self init];
}

- (id)copyWithZone:(NSZone*)zone {
  return [[NSArray alloc] initWithArray:self];
}

- (void)addObject:(id)object {
  changing(self).push_back(hold(notNil(object, "object")));
}

- (void)addObjectsFromArray:(NSArray*)other {
  [self replaceObjectsInRange:NSMakeRange(self.count, 0) withObjectsFromArray:other];
}

- (void)insertObject:(id)object atIndex:(NSUInteger)index {
  splice(self, NSMakeRange(index, 0), {hold(notNil(object, "object"))});
}

- (void)replaceObjectAtIndex:(NSUInteger)index withObject:(id)object {
  checkedIndex(index, self.count);
  changing(self)[index] = hold(notNil(object, "object"));
}

// `other` may be this array, so its objects are copied first.
- (void)replaceObjectsInRange:(NSRange)range withObjectsFromArray:(NSArray*)other {
  splice(self, range, Objects(objectsOf(other)));
}

- (void)setObject:(id)object atIndexedSubscript:(NSUInteger)index {
  if (index == self.count)
    [self addObject:object];
  else
    [self replaceObjectAtIndex:index withObject:object];
}

- (void)setArray:(NSArray*)other {
  [self replaceObjectsInRange:NSMakeRange(0, self.count) withObjectsFromArray:other];
}

- (void)exchangeObjectAtIndex:(NSUInteger)first withObjectAtIndex:(NSUInteger)second {
  Objects& objects = changing(self);
  std::swap(objects[checkedIndex(first, objects.size())], objects[checkedIndex(second, objects.size())]);
}

- (void)removeAllObjects {
  [self setArray:nil];
}

- (void)removeLastObject {
  if (self.count > 0) [self removeObjectAtIndex:self.count - 1];
}

- (void)removeObject:(id)object {
  removeIf(self, [&](id element, NSUInteger) { return [object isEqual:element]; });
}

- (void)removeObjectIdenticalTo:(id)object {
  removeIf(self, [&](id element, NSUInteger) { return element == object; });
}

- (void)removeObjectAtIndex:(NSUInteger)index {
  splice(self, NSMakeRange(checkedIndex(index, self.count), 1), {});
}

- (void)removeObjectsAtIndexes:(NSIndexSet*)indexes {
  if (notNil(indexes, "index set").count > 0) checkedIndex(indexes.lastIndex, self.count);
  removeIf(self, [&](id, NSUInteger index) { return [indexes containsIndex:index]; });
}

- (void)removeObjectsInArray:(NSArray*)other {
  Table unwanted;
  for (const Ref<NS::Object>& object : objectsOf(other)) unwanted.set(object, object);
  removeIf(self, [&](id element, NSUInteger) { return unwanted.find(asHandle(element)); });
}

- (void)removeObjectsInRange:(NSRange)range {
  splice(self, range, {});
}

@end
