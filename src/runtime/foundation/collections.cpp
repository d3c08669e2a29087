#include "foundation/values.hpp"

#include <fmt/ranges.h>

#include <algorithm>

namespace metalloid::runtime {

template <> struct State<NS::FastEnumeration> : Object {
  explicit State(std::vector<Ref<NS::Object>> all = {}) : objects(std::move(all)) {}

  std::vector<Ref<NS::Object>> objects;
  size_t position = 0;
};

bool State<NS::Array>::equals(const Object& other) const {
  const auto* array = dynamic_cast<const State*>(&other);
  return array && std::ranges::equal(objects, array->objects,
                                     [](const auto& left, const auto& right) { return left->isEqual(right.get()); });
}

bool State<NS::Dictionary>::equals(const Object& other) const {
  const auto* dictionary = dynamic_cast<const State*>(&other);
  return dictionary && dictionary->entries.size() == entries.size() &&
         std::ranges::all_of(
             entries, [&](const Entry& entry) { return entry.value->isEqual(dictionary->find(entry.key.get())); });
}

std::string State<NS::Array>::description() const {
  std::vector<std::string> parts;
  parts.reserve(objects.size());
  for (const auto& object : objects) parts.push_back(stateOf(object).description());
  return fmt::format("({})", fmt::join(parts, ", "));
}

std::string State<NS::Dictionary>::description() const {
  std::string text = "{";
  for (const auto& [key, value] : entries)
    text += fmt::format(" {} = {};", stateOf(key).description(), stateOf(value).description());
  return text + " }";
}

} // namespace metalloid::runtime

using namespace metalloid::runtime;

METALLOID_ALLOC_AND_INIT(NS::Array)
METALLOID_GETTER(NS::Array, NS::UInteger, count, self.objects.size())

NS::Array* NS::Array::array() { return alloc()->autorelease(); }
NS::Array* NS::Array::array(const Object* object) { return array(&object, 1); }

NS::Array* NS::Array::array(const Object* const* objects, UInteger count) {
  return alloc()->init(objects, count)->autorelease();
}

NS::Array* NS::Array::init(const Object* const* objects, UInteger count) {
  with(this, [&](auto& self) {
    for (const Object* object : listed(objects, count))
      if (object) self.objects.push_back(retained(object));
  });
  return this;
}

NS::Object* NS::Array::at(UInteger index) const {
  return with(this, [&](auto& self) { return self.objects[checkedPlace(index, self.objects.size())].get(); }, "object");
}

NS::FastEnumeration* NS::Array::elements() const {
  return with(this, [](auto& self) { return autoreleased(make<FastEnumeration>(self.objects)); });
}

NS::Object* NS::FastEnumeration::next() {
  return with(this, [](auto& self) {
    return self.position < self.objects.size() ? self.objects[self.position++].get() : nullptr;
  });
}

NS::Array* NS::FastEnumeration::remaining() {
  return with(this, [](auto& self) {
    const auto first = self.objects.begin() + std::exchange(self.position, self.objects.size());
    return autoreleased(make<Array>(std::vector(first, self.objects.end())));
  });
}

METALLOID_ALLOC_AND_INIT(NS::Dictionary)
METALLOID_GETTER(NS::Dictionary, NS::UInteger, count, self.entries.size())

NS::Dictionary* NS::Dictionary::dictionary() { return alloc()->autorelease(); }
NS::Dictionary* NS::Dictionary::dictionary(const Object* object, const Object* key) {
  return dictionary(&object, &key, 1);
}

NS::Dictionary* NS::Dictionary::dictionary(const Object* const* objects, const Object* const* keys, UInteger count) {
  return alloc()->init(objects, keys, count)->autorelease();
}

NS::Dictionary* NS::Dictionary::init(const Object* const* objects, const Object* const* keys, UInteger count) {
  with(this, [&](auto& self) {
    for (UInteger i = 0; keys && objects && i < count; ++i) {
      // A string may be mutable. A key of another class may be found by its identity, which a copy would not have.
      const bool isCopied = stateIf<String>(keys[i]) != nullptr;
      self.set(isCopied ? Ref<Object>(copied(static_cast<const String*>(keys[i]))) : retained(keys[i]),
               retained(objects[i]));
    }
  });
  return this;
}

NS::Object* NS::Dictionary::find(const Object* key) const {
  return with(this, [&](auto& self) { return self.find(key); });
}

NS::FastEnumeration* NS::Dictionary::keys() const {
  return with(this, [](auto& self) {
    auto enumerator = make<FastEnumeration>();
    for (const auto& entry : self.entries) stateOf(enumerator).objects.push_back(entry.key);
    return autoreleased(std::move(enumerator));
  });
}
