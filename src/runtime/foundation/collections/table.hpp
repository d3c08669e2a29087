// The hash table of dictionaries and sets, which keeps its keys in the order that they came in.
#pragma once

#include <Foundation/NSSharedPtr.hpp>

#include <list>
#include <unordered_map>

namespace metalloid::runtime {

class Table {
public:
  struct Entry {
    NS::SharedPtr<NS::Object> key, value;
  };

  Table() = default;
  Table(const Table&) = delete;
  Table& operator=(const Table&) = delete;

  NS::Object* find(const NS::Object* key) const;

  // A key that is there already keeps its place. A null key or value is passed over.
  void set(NS::SharedPtr<NS::Object> key, NS::SharedPtr<NS::Object> value);
  void setAll(const Table& other);
  void erase(const NS::Object* key);
  void clear();

  std::list<Entry> entries;
  unsigned long mutations = 0; // of the keys

private:
  using Index = std::unordered_multimap<size_t, std::list<Entry>::iterator>;

  Index::const_iterator locate(const NS::Object* key, size_t hash) const;

  Index index_;
};

} // namespace metalloid::runtime
