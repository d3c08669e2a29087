#include "foundation/collections/elements.hpp"

#import <Foundation/NSIndexSet.h>

using namespace metalloid::runtime;

Object* State<NS::Array>::copy() { return &objc::objectOf([handle() copyWithZone:nil]); }

namespace {

NSUInteger firstIndex(NSArray* array, auto matches) {
  const Objects& objects = arrayState(array).objects;
  for (NSUInteger i = 0; i < objects.size(); ++i)
    if (matches(asId(objects[i]))) return i;
  return NSNotFound;
}

} // namespace

@implementation NSArray

+ (instancetype)array {
  return [[self new] autorelease];
}

+ (instancetype)arrayWithObject:(id)object {
  return [self arrayWithObjects:&object count:1];
}

+ (instancetype)arrayWithObjects:(id)first, ... {
  METALLOID_VARIADIC(rest, first);
  return [self arrayWithArray:arrayWith(objectsOf(first, rest))];
}

+ (instancetype)arrayWithObjects:(const id[])objects count:(NSUInteger)count {
  return [[[self alloc] autorelease] initWithObjects:objects count:count];
}

+ (instancetype)arrayWithArray:(NSArray*)array {
  return [[[self alloc] autorelease] initWithArray:array];
}

- (instancetype)initWithObjects:(id)first, ... {
  METALLOID_VARIADIC(rest, first);
  arrayState(self).objects = objectsOf(first, rest);
  return self;
}

- (instancetype)initWithObjects:(const id[])objects count:(NSUInteger)count {
  arrayState(self).objects = objectsOf(objects, count);
  return self;
}

- (instancetype)initWithArray:(NSArray*)array {
  return [self initWithArray:array copyItems:NO];
}

- (instancetype)initWithArray:(NSArray*)array copyItems:(BOOL)copies {
  Objects& objects = arrayState(self).objects = objectsOf(array);
  if (copies)
    for (Ref<NS::Object>& object : objects) object = holdCopy(asId(object));
  return self;
}

- (id)copyWithZone:(NSZone*)zone {
  return [self retain];
}

- (id)mutableCopyWithZone:(NSZone*)zone {
  return [[NSMutableArray alloc] initWithArray:self];
}

- (NSString*)description {
  return describeCollection(self);
}

- (BOOL)isEqualToArray:(NSArray*)other {
  return [self isEqual:other];
}

- (NSUInteger)count {
  return arrayState(self).objects.size();
}

- (id)firstObject {
  return self.count > 0 ? self[0] : nil;
}

- (id)lastObject {
  return self.count > 0 ? self[self.count - 1] : nil;
}

- (id)objectAtIndex:(NSUInteger)index {
  const Objects& objects = arrayState(self).objects;
  return asId(objects[checkedIndex(index, objects.size())]);
}

- (id)objectAtIndexedSubscript:(NSUInteger)index {
  return [self objectAtIndex:index];
}

- (NSArray*)objectsAtIndexes:(NSIndexSet*)indexes {
  NSMutableArray* result = [NSMutableArray array];
  [notNil(indexes, "index set") enumerateIndexesUsingBlock:^(NSUInteger index, BOOL*) {
    [result addObject:self[index]];
  }];
  return result;
}

- (void)getObjects:(id[])buffer range:(NSRange)range {
  checkedRange(range, self.count);
  for (NSUInteger i = 0; i < range.length; ++i) buffer[i] = self[range.location + i];
}

- (BOOL)containsObject:(id)object {
  return [self indexOfObject:object] != NSNotFound;
}

- (NSUInteger)indexOfObject:(id)object {
  return firstIndex(self, [&](id element) { return element == object || [object isEqual:element]; });
}

- (NSUInteger)indexOfObjectIdenticalTo:(id)object {
  return firstIndex(self, [&](id element) { return element == object; });
}

- (NSUInteger)indexOfObjectPassingTest:(BOOL (^)(id, NSUInteger, BOOL*))test {
  return
      [self indexesOfObjectsPassingTest:^(id object, NSUInteger index, BOOL* stop) {
        const BOOL passes = test(object, index, stop);
        if (passes) *stop = YES;
        return passes;
      }].firstIndex;
}

- (NSIndexSet*)indexesOfObjectsPassingTest:(BOOL (^)(id, NSUInteger, BOOL*))test {
  NSMutableIndexSet* indexes = [NSMutableIndexSet indexSet];
  [self enumerateObjectsUsingBlock:^(id object, NSUInteger index, BOOL* stop) {
    if (test(object, index, stop)) [indexes addIndex:index];
  }];
  return indexes;
}

- (NSArray*)arrayByAddingObject:(id)object {
  return [self arrayByAddingObjectsFromArray:@[ notNil(object, "object") ]];
}

- (NSArray*)arrayByAddingObjectsFromArray:(NSArray*)other {
  Objects all = arrayState(self).objects;
  std::ranges::copy(objectsOf(other), std::back_inserter(all));
  return arrayWith(std::move(all));
}

- (NSArray*)subarrayWithRange:(NSRange)range {
  const auto first = arrayState(self).objects.begin() + checkedRange(range, self.count).location;
  return arrayWith(Objects(first, first + range.length));
}

- (NSString*)componentsJoinedByString:(NSString*)separator {
  Text joined;
  for (NSUInteger i = 0; i < self.count; ++i)
    joined.append(viewOf(i > 0 ? separator : nil)).append(viewOf([self[i] description]));
  return stringWith(std::move(joined));
}

- (NSEnumerator*)objectEnumerator {
  return enumeratorOf(Objects(arrayState(self).objects));
}

- (NSEnumerator*)reverseObjectEnumerator {
  const Objects& objects = arrayState(self).objects;
  return enumeratorOf(Objects(objects.rbegin(), objects.rend()));
}

- (NSUInteger)countByEnumeratingWithState:(NSFastEnumerationState*)state
                                  objects:(id[])buffer
                                    count:(NSUInteger)capacity {
  static_assert(sizeof(Ref<NS::Object>) == sizeof(void*));
  State<NS::Array>& array = arrayState(self);
  state->itemsPtr = reinterpret_cast<id*>(array.objects.data());
  state->mutationsPtr = &array.mutations;
  return std::exchange(state->state, 1) == 0 ? array.objects.size() : 0;
}

- (void)enumerateObjectsUsingBlock:(void (^)(id, NSUInteger, BOOL*))block {
  [self enumerateObjectsWithOptions:0 usingBlock:block];
}

- (void)enumerateObjectsWithOptions:(NSEnumerationOptions)options usingBlock:(void (^)(id, NSUInteger, BOOL*))block {
  notNil(block, "block");
  visitEach(self, arrayState(self).mutations, self.count, options,
            [&](NSUInteger index, BOOL* stop) { block(self[index], index, stop); });
}

- (void)makeObjectsPerformSelector:(SEL)selector {
  [self makeObjectsPerformSelector:selector withObject:nil];
}

- (void)makeObjectsPerformSelector:(SEL)selector withObject:(id)argument {
  for (id object in self) [object performSelector:selector withObject:argument];
}

@end

METALLOID_OBJC_CLASS(NS::Array, NSArray)
