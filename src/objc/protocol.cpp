#include "objc/protocol.hpp"

#include "objc/class.hpp"

extern objc_class protocolClassRecord asm("OBJC_CLASS_$_Protocol");

namespace metalloid::objc {

std::unordered_map<std::string_view, ProtocolRecord*>& protocolsByName() {
  static std::unordered_map<std::string_view, ProtocolRecord*> protocols;
  return protocols;
}

ProtocolRecord* loadProtocol(ProtocolRecord* protocol) {
  if (!protocol->isa) {
    protocol->isa = protocolClass();
    for (auto& lists : protocol->methods)
      for (EntryList<objc_method>* methods : lists) registerSelectors(methods);
    for (ProtocolRecord*& adopted : entriesOf(protocol->protocols)) adopted = loadProtocol(adopted);
  }
  return protocolsByName().emplace(protocol->name, protocol).first->second;
}

Class protocolClass() { return &protocolClassRecord; }

} // namespace metalloid::objc
