#include "foundation/ids.hpp"

#import <Foundation/NSCache.h>

using namespace metalloid::runtime;

namespace {

struct Entry {
  Ref<NS::Object> key, object;
  NSUInteger cost;
  NSUInteger hash; // kept, since the key may be a mutable one
};

using Entries = std::list<Entry>;

bool exceeds(NSUInteger amount, NSUInteger limit) { return limit > 0 && amount > limit; }

} // namespace

@implementation NSCache {
  Entries _entries; // in the order of their last use
  std::unordered_multimap<NSUInteger, Entries::iterator> _index;
  NSUInteger _totalCost;
}

- (void)dealloc {
  [_name release];
  [super dealloc];
}

- (Entries::iterator)entryForKey:(id)key {
  for (auto [place, end] = _index.equal_range([key hash]); place != end; ++place)
    if ([key isEqual:asId(place->second->key)]) return place->second;
  return _entries.end();
}

// The object is released last, since its `dealloc` may use the cache.
- (void)dropEntry:(Entries::iterator)entry {
  const auto [first, end] = _index.equal_range(entry->hash);
  _index.erase(std::find_if(first, end, [&](const auto& place) { return place.second == entry; }));
  _totalCost -= entry->cost;
  Entries dropped;
  dropped.splice(dropped.end(), _entries, entry);
}

// Another thread may drop the object at once, so the caller's pool keeps it.
- (id)objectForKey:(id)key {
  @synchronized(self) {
    const Entries::iterator entry = [self entryForKey:key];
    if (entry == _entries.end()) return nil;
    _entries.splice(_entries.end(), _entries, entry);
    return autoreleasedId(entry->object);
  }
}

- (void)setObject:(id)object forKey:(id)key {
  [self setObject:object forKey:key cost:0];
}

- (void)setObject:(id)object forKey:(id)key cost:(NSUInteger)cost {
  const Entry entry{hold(notNil(key, "key")), hold(notNil(object, "object")), cost, [key hash]};
  @synchronized(self) {
    [self removeObjectForKey:key];
    _index.emplace(entry.hash, _entries.insert(_entries.end(), entry));
    _totalCost += cost;
    while (exceeds(_entries.size(), self.countLimit) || exceeds(_totalCost, self.totalCostLimit))
      [self dropEntry:_entries.begin()];
  }
}

- (void)removeObjectForKey:(id)key {
  @synchronized(self) {
    if (const Entries::iterator entry = [self entryForKey:key]; entry != _entries.end()) [self dropEntry:entry];
  }
}

- (void)removeAllObjects {
  @synchronized(self) {
    while (!_entries.empty()) [self dropEntry:_entries.begin()];
  }
}

@end
