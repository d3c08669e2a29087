#include "foundation/probe.hpp"
#include "foundation/values.hpp"
#include "support/own_file.hpp"

#include <charconv>
#include <filesystem>

namespace metalloid::runtime {

std::string percentDecoded(std::string_view text) {
  std::string bytes;
  for (size_t at = 0; at < text.size(); ++at) {
    auto byte = static_cast<unsigned char>(text[at]);
    const std::string_view digits = text.substr(at + 1, 2);
    if (unsigned char coded = 0; byte == '%' && digits.size() == 2 &&
                                 std::from_chars(digits.begin(), digits.end(), coded, 16).ptr == digits.end()) {
      byte = coded;
      at += 2;
    }
    bytes += static_cast<char>(byte);
  }
  return bytes;
}

void State<NS::URL>::parse(std::string_view text) {
  isFile = text.starts_with("file://");
  path = isFile ? percentDecoded(text.substr(std::min(text.find('/', std::size("file://") - 1), text.size()))) : text;
}

bool State<NS::URL>::equals(const Object& other) const {
  const auto* url = dynamic_cast<const State*>(&other);
  return url && url->path == path;
}

} // namespace metalloid::runtime

using namespace metalloid::runtime;

METALLOID_ALLOC_AND_INIT(NS::URL)
METALLOID_GETTER(NS::URL, const char*, fileSystemRepresentation, self.path.c_str())

NS::URL* NS::URL::fileURLWithPath(const String* path) { return alloc()->initFileURLWithPath(path)->autorelease(); }

NS::URL* NS::URL::init(const String* text) {
  with(this, [&](auto& self) { self.parse(textOf(text)); });
  return this;
}

NS::URL* NS::URL::initFileURLWithPath(const String* path) {
  with(this, [&](auto& self) { self.path = std::filesystem::absolute(textOf(path)); });
  return this;
}

METALLOID_ALLOC(NS::Bundle)
METALLOID_GETTER(NS::Bundle, NS::URL*, bundleURL, autoreleased(make<URL>(self.folder)))
METALLOID_GETTER(NS::Bundle, NS::String*, bundlePath, autoreleased(makeString(self.folder)))

NS::URL* NS::Bundle::resourceURL() const { return bundleURL(); }
NS::String* NS::Bundle::resourcePath() const { return bundlePath(); }
namespace {

NS::Bundle* openBundle(NS::Bundle* bundle, const NS::URL* url, const char* call) {
  const auto open = [&](auto& self) {
    self.folder = required(url, "bundle's location").path;
    if (std::filesystem::is_directory(self.folder)) return true;
    explainOnce(call, fmt::format("the bundle '{}' is not a folder", stateOf(url).path));
    return false;
  };
  if (with(bundle, open, call)) return bundle;
  bundle->release();
  return nullptr;
}

} // namespace

NS::Bundle* NS::Bundle::bundle(const String* path) { return bundle(URL::fileURLWithPath(path)); }
NS::Bundle* NS::Bundle::bundle(const URL* url) { return openBundle(alloc(), url, "bundle")->autorelease(); }
NS::Bundle* NS::Bundle::init(const String* path) { return init(URL::fileURLWithPath(path)); }
NS::Bundle* NS::Bundle::init(const URL* url) { return openBundle(this, url, "init"); }

NS::Bundle* NS::Bundle::mainBundle() {
  static Bundle* const main = shielded([] {
    auto bundle = make<Bundle>();
    stateOf(bundle).folder = metalloid::ownFile().parent_path();
    return immortal(std::move(bundle));
  });
  return main;
}
