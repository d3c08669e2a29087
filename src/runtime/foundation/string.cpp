#include "foundation/text/encoding.hpp"
#include "foundation/values.hpp"

namespace metalloid::runtime {
namespace {

bool isStoredAs(NS::StringEncoding encoding, TextView text) {
  return encoding == NS::UTF8StringEncoding || (encoding == NS::ASCIIStringEncoding && text.isAscii());
}

// ASCII and UTF-8 are kept as they are, valid or not, since a path or a source may hold any byte.
Text textFrom(std::string_view bytes, NS::StringEncoding encoding) {
  if (isStoredAs(encoding, {})) return Text(bytes);
  std::optional<Text> text = decode(bytes, encoding);
  if (!text) fail("the bytes are not valid in encoding {}", NS::UInteger(encoding));
  return std::move(*text);
}

} // namespace

bool State<NS::String>::equals(const Object& other) const {
  const auto* string = dynamic_cast<const State*>(&other);
  return string && string->text.view() == text.view();
}

} // namespace metalloid::runtime

using namespace metalloid::runtime;

NS::String* Metalloid::constantString(const char* text) {
  return shielded([&] { return immortal(makeString(text)); });
}

METALLOID_ALLOC_AND_INIT(NS::String)

NS::String* NS::String::string() { return alloc()->autorelease(); }
NS::String* NS::String::string(const String* other) { return alloc()->init(other)->autorelease(); }

NS::String* NS::String::string(const char* text, StringEncoding encoding) {
  return alloc()->init(text, encoding)->autorelease();
}

NS::String* NS::String::init(const String* other) {
  return initialised(this, [&](auto& self) { self.text = Text(viewOf(other)); });
}

NS::String* NS::String::init(const char* text, StringEncoding encoding) {
  return initialised(this, [&](auto& self) {
    if (!text) metalloid::fail("the string's text is null");
    self.text = textFrom(text, encoding);
  });
}

NS::String* NS::String::init(void* bytes, UInteger length, StringEncoding encoding, bool freeBuffer) {
  const std::string_view given(static_cast<const char*>(bytes), bytes ? length : 0);
  String* string = initialised(this, [&](auto& self) { self.text = textFrom(given, encoding); });
  if (freeBuffer) std::free(bytes);
  return string;
}

METALLOID_GETTER(NS::String, NS::UInteger, length, self.text.view().length())
METALLOID_GETTER(NS::String, const char*, utf8String, self.text.view().utf8.data())

const char* NS::String::fileSystemRepresentation() const { return utf8String(); }

NS::unichar NS::String::character(UInteger index) const {
  return with(this, [&](auto& self) -> unichar { return self.text.view()[checkedPlace(index, length())]; });
}

const char* NS::String::cString(StringEncoding encoding) const {
  return with(this, [&](auto& self) {
    if (isStoredAs(encoding, self.text.view())) return utf8String();
    const std::optional<std::string> bytes = encodeWithoutMark(self.text.view(), encoding);
    if (!bytes) metalloid::fail("the string is not ASCII, and the encoding asked for is not UTF-8 and cannot hold it");
    return bytesOf(autoreleased(makeData(*bytes + std::string(sizeof(char32_t), '\0')))).data();
  });
}

NS::UInteger NS::String::lengthOfBytes(StringEncoding encoding) const {
  return with(this, [&](auto& self) {
    const TextView text = self.text.view();
    return isStoredAs(encoding, text) ? text.utf8.size() : encodeWithoutMark(text, encoding).value_or("").size();
  });
}

bool NS::String::isEqualToString(const String* other) const { return isEqual(other); }

NS::String* NS::String::stringByAppendingString(const String* other) const {
  return with(this, [&](auto& self) { return autoreleased(make<String>(Text(self.text).append(viewOf(other)))); });
}
