// Inspects and builds protocols, and says which a class adopts.
#include "objc/class.hpp"
#include "objc/locks.hpp"
#include "objc/protocol.hpp"
#include "objc/reflection/lists.hpp"

#include <cstring>

using namespace metalloid::objc;

namespace {

ProtocolRecord* recordOf(Protocol* protocol) { return reinterpret_cast<ProtocolRecord*>(protocol); }
Protocol* handleOf(ProtocolRecord* record) { return reinterpret_cast<Protocol*>(record); }

template <class Records> Protocol** copyProtocols(const Records& records, unsigned* count) {
  return reinterpret_cast<Protocol**>(copyList<ProtocolRecord*>(records, count));
}

// The first result that is not null, from the protocol and then from those that it adopts.
template <class Find> auto search(ProtocolRecord* protocol, const Find& find) -> decltype(find(*protocol)) {
  if (!protocol) return {};
  if (const auto found = find(*protocol)) return found;
  for (ProtocolRecord* adopted : entriesOf(protocol->protocols))
    if (const auto found = search(adopted, find)) return found;
  return {};
}

template <class Entry, class Name> Entry* named(EntryList<Entry>* list, Name name) {
  const std::span entries = entriesOf(list);
  const auto found = std::ranges::find(entries, name, &Entry::name);
  return found == entries.end() ? nullptr : &*found;
}

// For the lists of a protocol that is being built, which come from malloc.
template <class List, class Entry> void append(List*& list, const Entry& entry) {
  const size_t count = entriesOf(list).size();
  auto* grown = static_cast<List*>(std::realloc(list, sizeof(List) + (count + 1) * sizeof(Entry)));
  if (!grown) return;
  list = grown;
  list->count = count + 1;
  entriesOf(list).back() = entry;
}

constexpr uint32_t beingBuilt = 1U << 31;
bool isBeingBuilt(Protocol* protocol) { return protocol && recordOf(protocol)->flags & beingBuilt; }

} // namespace

Protocol* objc_getProtocol(const char* name) {
  if (!name) return nullptr;
  const std::lock_guard lock(locks.classes);
  const auto found = protocolsByName().find(name);
  return found == protocolsByName().end() ? nullptr : handleOf(found->second);
}

Protocol** objc_copyProtocolList(unsigned* count) {
  const std::lock_guard lock(locks.classes);
  std::vector<ProtocolRecord*> all;
  for (const auto& [name, protocol] : protocolsByName()) all.push_back(protocol);
  return copyProtocols(all, count);
}

const char* protocol_getName(Protocol* protocol) { return protocol ? recordOf(protocol)->name : "nil"; }

BOOL protocol_isEqual(Protocol* first, Protocol* second) {
  return first == second || (first && second && std::strcmp(protocol_getName(first), protocol_getName(second)) == 0);
}

BOOL protocol_conformsToProtocol(Protocol* protocol, Protocol* other) {
  return search(recordOf(protocol), [&](ProtocolRecord& each) { return protocol_isEqual(handleOf(&each), other); });
}

Protocol** protocol_copyProtocolList(Protocol* protocol, unsigned* count) {
  return copyProtocols(entriesOf(protocol ? recordOf(protocol)->protocols : nullptr), count);
}

objc_method_description protocol_getMethodDescription(Protocol* protocol, SEL name, BOOL isRequired,
                                                      BOOL isInstanceMethod) {
  Method method = search(recordOf(protocol), [&](ProtocolRecord& each) {
    return named(each.methods[!isRequired][!isInstanceMethod], name);
  });
  return method ? *method_getDescription(method) : objc_method_description();
}

objc_method_description* protocol_copyMethodDescriptionList(Protocol* protocol, BOOL isRequired, BOOL isInstanceMethod,
                                                            unsigned* count) {
  std::vector<objc_method_description> all;
  for (objc_method& method :
       entriesOf(protocol ? recordOf(protocol)->methods[!isRequired][!isInstanceMethod] : nullptr))
    all.push_back(*method_getDescription(&method));
  return copyList<objc_method_description>(all, count);
}

// Clang lists the optional properties among the required ones.
objc_property_t protocol_getProperty(Protocol* protocol, const char* name, BOOL isRequired, BOOL isInstanceProperty) {
  if (!name || !isRequired) return nullptr;
  return search(recordOf(protocol), [&](ProtocolRecord& each) {
    return named(isInstanceProperty ? each.properties : each.classProperties, std::string_view(name));
  });
}

objc_property_t* protocol_copyPropertyList(Protocol* protocol, unsigned* count) {
  std::vector<objc_property_t> all;
  for (objc_property& property : entriesOf(protocol ? recordOf(protocol)->properties : nullptr))
    all.push_back(&property);
  return copyList<objc_property_t>(all, count);
}

Protocol* objc_allocateProtocol(const char* name) {
  if (!name || objc_getProtocol(name)) return nullptr;
  return handleOf(new ProtocolRecord{.isa = protocolClass(), .name = strdup(name), .flags = beingBuilt});
}

void protocol_addProtocol(Protocol* protocol, Protocol* addition) {
  if (isBeingBuilt(protocol) && addition) append(recordOf(protocol)->protocols, recordOf(addition));
}

void protocol_addMethodDescription(Protocol* protocol, SEL name, const char* types, BOOL isRequired,
                                   BOOL isInstanceMethod) {
  if (isBeingBuilt(protocol))
    append(recordOf(protocol)->methods[!isRequired][!isInstanceMethod], objc_method{name, strdup(types ? types : "")});
}

void objc_registerProtocol(Protocol* protocol) {
  if (!isBeingBuilt(protocol)) return;
  const std::lock_guard lock(locks.classes);
  recordOf(protocol)->flags &= ~beingBuilt;
  loadProtocol(recordOf(protocol));
}

BOOL class_conformsToProtocol(Class cls, Protocol* protocol) {
  const std::lock_guard lock(locks.classes);
  return cls && std::ranges::any_of(cls->info->protocols, [&](ProtocolRecord* adopted) {
           return protocol_conformsToProtocol(handleOf(adopted), protocol);
         });
}

BOOL class_addProtocol(Class cls, Protocol* protocol) {
  if (!cls || !protocol || class_conformsToProtocol(cls, protocol)) return false;
  const std::lock_guard lock(locks.classes);
  cls->info->protocols.push_back(recordOf(protocol));
  return true;
}

Protocol** class_copyProtocolList(Class cls, unsigned* count) {
  const std::lock_guard lock(locks.classes);
  return copyProtocols(cls ? cls->info->protocols : std::vector<ProtocolRecord*>(), count);
}
