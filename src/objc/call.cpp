#include "objc/call.hpp"

#include "support/sizes.hpp"

#include <algorithm>
#include <cstring>

namespace metalloid::objc {

size_t takeStack(size_t& used, const Type& type) {
  const size_t offset = roundUp(used, std::max(word, type.alignment));
  used = offset + roundUp(type.size, word);
  return offset;
}

size_t largestStack(const Signature& signature) {
  size_t used = 0;
  for (const Type& type : signature) used += roundUp(type.size, word) + type.alignment;
  return used;
}

void storeWidened(const Type& type, void* place, const std::byte* bytes, size_t size) {
  const bool isNegative = std::strchr("csi", type.code()) && std::to_integer<int>(bytes[size - 1]) >= 0x80;
  std::memset(place, isNegative ? 0xFF : 0, roundUp(size, word));
  std::copy_n(bytes, size, static_cast<std::byte*>(place));
}

} // namespace metalloid::objc
