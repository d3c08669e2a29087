// Inspects and adds the descriptions of properties.
#include "objc/class.hpp"
#include "objc/locks.hpp"
#include "objc/reflection/lists.hpp"

#include <cstring>

using namespace metalloid::objc;

namespace {

// Each is a letter and a value. The commas of a C++ type are inside its braces.
std::vector<std::string_view> attributesOf(objc_property_t property) {
  std::vector<std::string_view> attributes;
  for (std::string_view rest = property ? property->attributes : ""; !rest.empty();) {
    size_t end = 0;
    for (int depth = 0; end < rest.size() && (rest[end] != ',' || depth > 0); ++end)
      depth += (rest[end] == '{') - (rest[end] == '}');
    if (end > 0) attributes.push_back(rest.substr(0, end));
    rest.remove_prefix(std::min(end + 1, rest.size()));
  }
  return attributes;
}

objc_property_t findOwnProperty(Class cls, std::string_view name) {
  const auto found = std::ranges::find(cls->info->properties, name, &objc_property::name);
  return found == cls->info->properties.end() ? nullptr : *found;
}

bool addProperty(Class cls, const char* name, std::span<const objc_property_attribute_t> attributes, bool replaces) {
  if (!cls || !name) return false;
  std::string text;
  for (const auto& [letter, value] : attributes)
    if (value) text.append(text.empty() ? "" : ",").append(letter).append(value);

  const std::lock_guard lock(locks.classes);
  Additions& added = cls->info->added;
  objc_property_t property = findOwnProperty(cls, name);
  if (property && !replaces) return false;
  if (!property) property = cls->info->properties.emplace_back(&added.properties.emplace_front(added.keep(name)));
  property->attributes = added.keep(text.c_str());
  return true;
}

} // namespace

const char* property_getName(objc_property_t property) { return property ? property->name : nullptr; }
const char* property_getAttributes(objc_property_t property) { return property ? property->attributes : nullptr; }

char* property_copyAttributeValue(objc_property_t property, const char* name) {
  for (const std::string_view attribute : attributesOf(property))
    if (name && attribute.substr(0, 1) == name) return strndup(attribute.data() + 1, attribute.size() - 1);
  return nullptr;
}

// The strings follow the list, in the same allocation.
objc_property_attribute_t* property_copyAttributeList(objc_property_t property, unsigned* count) {
  const std::vector<std::string_view> attributes = attributesOf(property);
  const size_t size = attributes.size();
  auto* list =
      static_cast<objc_property_attribute_t*>(size ? std::calloc(1, (size + 1) * sizeof(objc_property_attribute_t) +
                                                                        std::strlen(property->attributes) + 2 * size)
                                                   : nullptr);
  if (count) *count = list ? size : 0;
  if (!list) return nullptr;
  char* text = reinterpret_cast<char*>(list + size + 1);
  for (size_t index = 0; index < size; ++index) {
    list[index] = {text, text + 2};
    text[0] = attributes[index][0];
    text += 2 + attributes[index].copy(text + 2, std::string_view::npos, 1) + 1;
  }
  return list;
}

objc_property_t class_getProperty(Class cls, const char* name) {
  const std::lock_guard lock(locks.classes);
  for (; cls && name; cls = cls->superclass)
    if (objc_property_t property = findOwnProperty(cls, name)) return property;
  return nullptr;
}

objc_property_t* class_copyPropertyList(Class cls, unsigned* count) {
  const std::lock_guard lock(locks.classes);
  return copyList<objc_property_t>(cls ? cls->info->properties : std::vector<objc_property_t>(), count);
}

BOOL class_addProperty(Class cls, const char* name, const objc_property_attribute_t* attributes, unsigned count) {
  return addProperty(cls, name, {attributes, count}, false);
}

void class_replaceProperty(Class cls, const char* name, const objc_property_attribute_t* attributes, unsigned count) {
  addProperty(cls, name, {attributes, count}, true);
}
