#include "foundation/collections/elements.hpp"

#include "support/spread.hpp"

#include <objc/runtime.h>

using namespace metalloid::runtime;

@implementation NSEnumerator

- (id)nextObject {
  raiseException(NSInvalidArgumentException, "a subclass must define this method");
}

- (NSArray*)allObjects {
  Objects rest;
  for (id object in self) rest.push_back(hold(object));
  return arrayWith(std::move(rest));
}

// One at a time, so that a loop that breaks leaves the others.
- (NSUInteger)countByEnumeratingWithState:(NSFastEnumerationState*)state
                                  objects:(id[])buffer
                                    count:(NSUInteger)capacity {
  state->itemsPtr = buffer;
  state->mutationsPtr = state->extra;
  buffer[0] = [self nextObject];
  return buffer[0] ? 1 : 0;
}

@end

@interface MetalloidEnumerator : NSEnumerator
@end

@implementation MetalloidEnumerator {
  Objects _objects;
  size_t _position;
}

- (instancetype)initWithSnapshot:(Objects&&)objects {
  _objects = std::move(objects);
  return self;
}

- (id)nextObject {
  return _position < _objects.size() ? asId(_objects[_position++]) : nil;
}

@end

namespace metalloid::runtime {

bool isGiven(id argument, Class type, const char* call) {
  if (argument && ![argument isKindOfClass:type])
    raiseException(NSInvalidArgumentException,
                   fmt::format("the argument is an {}, not an {}", object_getClassName(argument), class_getName(type)),
                   call);
  return argument != nil;
}

const Objects& objectsOf(NSArray* array, const char* call) {
  static const Objects none;
  return isGiven(array, NSArray.class, call) ? arrayState(array).objects : none;
}

Objects objectsOf(const id* objects, NSUInteger count, const char* call) {
  Objects result;
  for (NSUInteger i = 0; i < count; ++i) {
    if (!objects || !objects[i])
      raiseException(NSInvalidArgumentException, fmt::format("attempt to insert nil object from objects[{}]", i), call);
    result.push_back(hold(objects[i]));
  }
  return result;
}

Objects objectsOf(id first, va_list rest) {
  Objects result;
  for (id object = first; object; object = va_arg(rest, id)) result.push_back(hold(object));
  return result;
}

Objects column(const Table& table, Ref<NS::Object> Table::Entry::* field) {
  Objects result;
  result.reserve(table.entries.size());
  for (const Table::Entry& entry : table.entries) result.push_back(entry.*field);
  return result;
}

NSEnumerator* enumeratorOf(Objects&& objects) {
  return [[[MetalloidEnumerator alloc] initWithSnapshot:std::move(objects)] autorelease];
}

NSUInteger enumerateKeys(Table& table, NSFastEnumerationState* state, id* buffer, NSUInteger capacity) {
  struct Progress {
    std::list<Table::Entry>::iterator next;
    unsigned long mutations;
  };
  static_assert(sizeof(Progress) <= sizeof state->extra);
  if (std::exchange(state->state, 1) == 0) new (state->extra) Progress{table.entries.begin(), table.mutations};
  Progress& progress = *std::launder(reinterpret_cast<Progress*>(state->extra));
  state->itemsPtr = buffer;
  state->mutationsPtr = &table.mutations;
  // After a change `next` may dangle. The loop raises its exception before it reads this one element.
  if (progress.mutations != table.mutations) return 1;
  NSUInteger count = 0;
  while (count < capacity && progress.next != table.entries.end()) buffer[count++] = asId(progress.next++->key);
  return count;
}

void visitEach(id collection, const unsigned long& mutations, NSUInteger count, NSEnumerationOptions options,
               const std::function<void(NSUInteger, BOOL* stop)>& visit) {
  const unsigned long before = mutations;
  std::atomic<bool> isStopped = false;
  const auto visitPart = [&](Range part) {
    for (NSUInteger i = part.begin; i < part.end && !isStopped; ++i) {
      if (mutations != before) objc_enumerationMutation(collection);
      BOOL stop = NO;
      visit(options & NSEnumerationReverse ? count - 1 - i : i, &stop);
      if (stop) isStopped = true;
    }
  };
  if (!(options & NSEnumerationConcurrent)) return visitPart({0, count});
  spread(count, 1, [&](Range part) {
    @autoreleasepool {
      visitPart(part);
    }
  });
}

} // namespace metalloid::runtime
