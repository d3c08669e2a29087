#include "foundation/collections/elements.hpp"

#import <Foundation/NSDictionary.h>
#import <Foundation/NSSet.h>

using namespace metalloid::runtime;

Object* State<NS::Dictionary>::copy() { return &objc::objectOf([handle() copyWithZone:nil]); }

namespace {

Table& tableOf(NSDictionary* dictionary) { return stateOf(asHandle<NS::Dictionary>(dictionary)); }

void put(NSDictionary* dictionary, id key, id object, const char* call = __builtin_FUNCTION()) {
  notNil(key, "key", call);
  if (!object)
    raiseException(NSInvalidArgumentException, fmt::format("object cannot be nil (key: {})", textOf([key description])),
                   call);
  tableOf(dictionary).set(holdCopy(key), hold(object));
}

id withObjectsAndKeys(NSDictionary* dictionary, id first, va_list rest, const char* call = __builtin_FUNCTION()) {
  for (id object = first; object; object = va_arg(rest, id)) put(dictionary, va_arg(rest, id), object, call);
  return dictionary;
}

} // namespace

@implementation NSDictionary

+ (instancetype)dictionary {
  return [[self new] autorelease];
}

+ (instancetype)dictionaryWithObject:(id)object forKey:(id<NSCopying>)key {
  return [self dictionaryWithObjects:&object forKeys:&key count:1];
}

+ (instancetype)dictionaryWithObjects:(const id[])objects forKeys:(const id<NSCopying>[])keys count:(NSUInteger)count {
  return [[[self alloc] autorelease] initWithObjects:objects forKeys:keys count:count];
}

+ (instancetype)dictionaryWithObjects:(NSArray*)objects forKeys:(NSArray*)keys {
  return [[[self alloc] autorelease] initWithObjects:objects forKeys:keys];
}

+ (instancetype)dictionaryWithObjectsAndKeys:(id)first, ... {
  METALLOID_VARIADIC(rest, first);
  return withObjectsAndKeys([self dictionary], first, rest);
}

+ (instancetype)dictionaryWithDictionary:(NSDictionary*)other {
  return [[[self alloc] autorelease] initWithDictionary:other];
}

- (instancetype)initWithObjects:(const id[])objects forKeys:(const id<NSCopying>[])keys count:(NSUInteger)count {
  for (NSUInteger i = 0; i < count; ++i) put(self, keys[i], objects[i]);
  return self;
}

- (instancetype)initWithObjects:(NSArray*)objects forKeys:(NSArray*)keys {
  if (objects.count != keys.count)
    raiseException(NSInvalidArgumentException,
                   fmt::format("there are {} objects and {} keys", objects.count, keys.count));
  for (NSUInteger i = 0; i < keys.count; ++i) put(self, keys[i], objects[i]);
  return self;
}

- (instancetype)initWithObjectsAndKeys:(id)first, ... {
  METALLOID_VARIADIC(rest, first);
  return withObjectsAndKeys(self, first, rest);
}

- (instancetype)initWithDictionary:(NSDictionary*)other {
  return [self initWithDictionary:other copyItems:NO];
}

- (instancetype)initWithDictionary:(NSDictionary*)other copyItems:(BOOL)copies {
  if (isGiven(other, NSDictionary.class)) tableOf(self).setAll(tableOf(other));
  if (copies)
    for (Table::Entry& entry : tableOf(self).entries) entry.value = holdCopy(asId(entry.value));
  return self;
}

- (id)copyWithZone:(NSZone*)zone {
  return [self retain];
}

- (id)mutableCopyWithZone:(NSZone*)zone {
  return [[NSMutableDictionary alloc] initWithDictionary:self];
}

- (NSString*)description {
  return describeCollection(self);
}

- (BOOL)isEqualToDictionary:(NSDictionary*)other {
  return [self isEqual:other];
}

- (NSUInteger)count {
  return tableOf(self).entries.size();
}

- (NSArray*)allKeys {
  return arrayWith(column(tableOf(self), &Table::Entry::key));
}

- (NSArray*)allValues {
  return arrayWith(column(tableOf(self), &Table::Entry::value));
}

- (id)objectForKey:(id)key {
  return asId(tableOf(self).find(asHandle(key)));
}

- (id)objectForKeyedSubscript:(id)key {
  return [self objectForKey:key];
}

- (NSArray*)objectsForKeys:(NSArray*)keys notFoundMarker:(id)marker {
  NSMutableArray* objects = [NSMutableArray array];
  for (id key in keys) [objects addObject:self[key] ?: marker];
  return objects;
}

- (NSArray*)allKeysForObject:(id)object {
  return
      [self keysOfEntriesPassingTest:^(id, id value, BOOL*) {
        return [object isEqual:value];
      }].allObjects;
}

- (NSEnumerator*)keyEnumerator {
  return enumeratorOf(column(tableOf(self), &Table::Entry::key));
}

- (NSEnumerator*)objectEnumerator {
  return enumeratorOf(column(tableOf(self), &Table::Entry::value));
}

- (NSUInteger)countByEnumeratingWithState:(NSFastEnumerationState*)state
                                  objects:(id[])buffer
                                    count:(NSUInteger)capacity {
  return enumerateKeys(tableOf(self), state, buffer, capacity);
}

- (void)enumerateKeysAndObjectsUsingBlock:(void (^)(id, id, BOOL*))block {
  [self enumerateKeysAndObjectsWithOptions:0 usingBlock:block];
}

- (void)enumerateKeysAndObjectsWithOptions:(NSEnumerationOptions)options usingBlock:(void (^)(id, id, BOOL*))block {
  notNil(block, "block");
  const Table& table = tableOf(self);
  const std::vector entries(table.entries.begin(), table.entries.end());
  visitEach(self, table.mutations, entries.size(), options,
            [&](NSUInteger i, BOOL* stop) { block(asId(entries[i].key), asId(entries[i].value), stop); });
}

- (NSSet*)keysOfEntriesPassingTest:(BOOL (^)(id, id, BOOL*))test {
  NSMutableSet* keys = [NSMutableSet set];
  [self enumerateKeysAndObjectsUsingBlock:^(id key, id object, BOOL* stop) {
    if (test(key, object, stop)) [keys addObject:key];
  }];
  return keys;
}

- (NSArray*)keysSortedByValueUsingComparator:(NSComparator)comparator {
  return [self.allKeys sortedArrayUsingComparator:^(id left, id right) {
    return comparator(self[left], self[right]);
  }];
}

- (NSArray*)keysSortedByValueUsingSelector:(SEL)selector {
  return [self keysSortedByValueUsingComparator:^(id left, id right) {
    return compareBy(selector, left, right);
  }];
}

@end

METALLOID_OBJC_CLASS(NS::Dictionary, NSDictionary)

@implementation NSMutableDictionary

+ (instancetype)dictionaryWithCapacity:(NSUInteger)capacity {
  return [self dictionary];
}

- (instancetype)initWithCapacity:(NSUInteger)capacity {
  return [self init];
}

- (id)copyWithZone:(NSZone*)zone {
  return [[NSDictionary alloc] initWithDictionary:self];
}

- (void)setObject:(id)object forKey:(id<NSCopying>)key {
  put(self, key, object);
}

- (void)setObject:(id)object forKeyedSubscript:(id<NSCopying>)key {
  if (object)
    put(self, key, object);
  else
    [self removeObjectForKey:key];
}

- (void)addEntriesFromDictionary:(NSDictionary*)other {
  if (isGiven(other, NSDictionary.class)) tableOf(self).setAll(tableOf(other));
}

- (void)setDictionary:(NSDictionary*)other {
  other = [[other copy] autorelease];
  [self removeAllObjects];
  [self addEntriesFromDictionary:other];
}

- (void)removeObjectForKey:(id)key {
  tableOf(self).erase(asHandle(notNil(key, "key")));
}

- (void)removeObjectsForKeys:(NSArray*)keys {
  for (id key in keys) [self removeObjectForKey:key];
}

- (void)removeAllObjects {
  tableOf(self).clear();
}

@end
