#include "frontend/bundle.hpp"

#include <cstring>

namespace metalloid::frontend {
namespace {

size_t padded(size_t size) { return size / sizeof size * sizeof size + sizeof size; }

void put(std::string& bundle, std::string_view part) {
  const size_t size = part.size();
  bundle.append(reinterpret_cast<const char*>(&size), sizeof size).append(part).append(padded(size) - size, '\0');
}

std::string_view take(std::string_view& bundle) {
  size_t size = 0;
  std::memcpy(&size, bundle.data(), sizeof size);
  const std::string_view part = bundle.substr(sizeof size, size);
  bundle.remove_prefix(sizeof size + padded(size));
  return part;
}

} // namespace

void addToBundle(std::string& bundle, const BundledFile& file) {
  put(bundle, file.path);
  put(bundle, file.bytes);
}

std::vector<BundledFile> readBundle(std::string_view bundle) {
  std::vector<BundledFile> files;
  while (!bundle.empty()) files.push_back({take(bundle), take(bundle)});
  return files;
}

} // namespace metalloid::frontend
