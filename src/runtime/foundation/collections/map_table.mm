#include "foundation/collections/elements.hpp"

#import <Foundation/NSMapTable.h>
#include <objc/objc-arc.h>
#include <objc/runtime.h>

using namespace metalloid::runtime;

namespace {

// A strong or a weak reference.
class Slot {
public:
  Slot(id object, NSPointerFunctionsOptions options) {
    if (options & NSMapTableWeakMemory)
      objc_storeWeak(&weak_, object);
    else
      strong_ = options & NSMapTableCopyIn ? holdCopy(object) : hold(object);
  }
  Slot(const Slot&) = delete;
  ~Slot() {
    if (!strong_) objc_storeWeak(&weak_, nil);
  }

  Ref<NS::Object> get() { return strong_ ? strong_ : NS::TransferPtr(asHandle(objc_loadWeakRetained(&weak_))); }

private:
  Ref<NS::Object> strong_;
  id weak_ = nil;
};

struct Entry {
  bool isAlive() { return key.get() && value.get(); }

  Slot key, value;
};

using Field = Slot Entry::*;

// By the hash that the key had, since a weak one that is gone can no longer be asked.
using Entries = std::unordered_multimap<NSUInteger, std::unique_ptr<Entry>>;

} // namespace

// Objects are released once the table is whole again, since their `dealloc` may use it.
@implementation NSMapTable {
  NSPointerFunctionsOptions _keyOptions, _valueOptions;
  Entries _entries;
  size_t _sizeAfterSweep;
}

+ (NSMapTable*)strongToStrongObjectsMapTable {
  return [self mapTableWithKeyOptions:NSMapTableStrongMemory valueOptions:NSMapTableStrongMemory];
}

+ (NSMapTable*)strongToWeakObjectsMapTable {
  return [self mapTableWithKeyOptions:NSMapTableStrongMemory valueOptions:NSMapTableWeakMemory];
}

+ (NSMapTable*)weakToStrongObjectsMapTable {
  return [self mapTableWithKeyOptions:NSMapTableWeakMemory valueOptions:NSMapTableStrongMemory];
}

+ (NSMapTable*)weakToWeakObjectsMapTable {
  return [self mapTableWithKeyOptions:NSMapTableWeakMemory valueOptions:NSMapTableWeakMemory];
}

+ (NSMapTable*)mapTableWithKeyOptions:(NSPointerFunctionsOptions)keyOptions
                         valueOptions:(NSPointerFunctionsOptions)valueOptions {
  return [[[self alloc] initWithKeyOptions:keyOptions valueOptions:valueOptions capacity:0] autorelease];
}

- (instancetype)initWithKeyOptions:(NSPointerFunctionsOptions)keyOptions
                      valueOptions:(NSPointerFunctionsOptions)valueOptions
                          capacity:(NSUInteger)capacity {
  _keyOptions = keyOptions;
  _valueOptions = valueOptions;
  return self;
}

- (NSUInteger)hashOfKey:(id)key {
  return _keyOptions & NSMapTableObjectPointerPersonality ? reinterpret_cast<NSUInteger>(key) : [key hash];
}

- (Entries::iterator)entryForKey:(id)key {
  const bool isByAddress = _keyOptions & NSMapTableObjectPointerPersonality;
  for (auto [place, end] = _entries.equal_range([self hashOfKey:key]); key && place != end; ++place)
    if (const Ref<NS::Object> known = place->second->key.get();
        known && (asId(known) == key || (!isByAddress && [key isEqual:asId(known)])))
      return place;
  return _entries.end();
}

- (void)sweepEntries {
  Entries gone;
  for (auto place = _entries.begin(); place != _entries.end();)
    if (const auto current = place++; !current->second->isAlive()) gone.insert(_entries.extract(current));
  _sizeAfterSweep = _entries.size();
}

- (Objects)columnOf:(Field)field {
  [self sweepEntries];
  Objects objects;
  for (const auto& [hash, entry] : _entries)
    if (Ref<NS::Object> object = (*entry.*field).get()) objects.push_back(std::move(object));
  return objects;
}

- (NSUInteger)count {
  if ((_keyOptions | _valueOptions) & NSMapTableWeakMemory) [self sweepEntries];
  return _entries.size();
}

- (id)objectForKey:(id)key {
  const Entries::iterator place = [self entryForKey:key];
  if (place == _entries.end()) return nil;
  Ref<NS::Object> object = place->second->value.get();
  return _valueOptions & NSMapTableWeakMemory ? autoreleasedId(std::move(object)) : asId(object);
}

// As on macOS, a nil key or object changes nothing.
- (void)setObject:(id)object forKey:(id)key {
  if (!key || !object) return;
  std::unique_ptr<Entry> entry(new Entry{{key, _keyOptions}, {object, _valueOptions}});
  if (const Entries::iterator place = [self entryForKey:key]; place != _entries.end())
    place->second.swap(entry);
  else
    _entries.emplace([self hashOfKey:key], std::move(entry));
  if (_entries.size() > 2 * _sizeAfterSweep) [self sweepEntries];
}

- (void)removeObjectForKey:(id)key {
  if (const Entries::iterator place = [self entryForKey:key]; place != _entries.end()) _entries.extract(place);
}

- (void)removeAllObjects {
  _sizeAfterSweep = 0;
  Entries().swap(_entries);
}

- (NSEnumerator*)keyEnumerator {
  return enumeratorOf([self columnOf:&Entry::key]);
}

- (NSEnumerator*)objectEnumerator {
  return enumeratorOf([self columnOf:&Entry::value]);
}

// A copy of the keys gives them all in one turn.
- (NSUInteger)countByEnumeratingWithState:(NSFastEnumerationState*)state
                                  objects:(id[])buffer
                                    count:(NSUInteger)capacity {
  if (state->state) return 0;
  return [arrayWith([self columnOf:&Entry::key]) countByEnumeratingWithState:state objects:buffer count:capacity];
}

@end
