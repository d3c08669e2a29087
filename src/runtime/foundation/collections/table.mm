#include "foundation/collections/table.hpp"

#include "foundation/ids.hpp"

namespace metalloid::runtime {

Table::Index::const_iterator Table::locate(const NS::Object* key, size_t hash) const {
  for (auto [place, end] = index_.equal_range(hash); place != end; ++place)
    if (const id known = asId(place->second->key); known == asId(key) || [asId(key) isEqual:known]) return place;
  return index_.end();
}

NS::Object* Table::find(const NS::Object* key) const {
  const auto found = locate(key, [asId(key) hash]);
  return found == index_.end() ? nullptr : found->second->value.get();
}

void Table::set(Ref<NS::Object> key, Ref<NS::Object> value) {
  if (!key || !value) return;
  const size_t hash = [asId(key) hash];
  if (const auto found = locate(key.get(), hash); found != index_.end()) {
    found->second->value = std::move(value);
    return;
  }
  index_.emplace(hash, entries.insert(entries.end(), {std::move(key), std::move(value)}));
  ++mutations;
}

void Table::setAll(const Table& other) {
  for (const auto& [key, value] : other.entries) set(key, value);
}

// Here and in `clear`, objects are released last, since their `dealloc` may use the table.
void Table::erase(const NS::Object* key) {
  const auto found = locate(key, [asId(key) hash]);
  if (found == index_.end()) return;
  std::list<Entry> removed;
  removed.splice(removed.end(), entries, found->second);
  index_.erase(found);
  ++mutations;
}

void Table::clear() {
  const std::list<Entry> removed = std::exchange(entries, {});
  index_.clear();
  ++mutations;
}

} // namespace metalloid::runtime
