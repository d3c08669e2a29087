// The caller of these functions holds `locks.classes`.
#pragma once

#include "objc/abi.hpp"

#include <string_view>
#include <unordered_map>

namespace metalloid::objc {

std::unordered_map<std::string_view, ProtocolRecord*>& protocolsByName();

// Each image has its own record of a protocol. This gives the first that was seen, which stands for them all.
ProtocolRecord* loadProtocol(ProtocolRecord* protocol);

Class protocolClass();

} // namespace metalloid::objc
