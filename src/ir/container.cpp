#include "ir/container.hpp"

#include "ir/apple_marks.hpp"
#include "support/error.hpp"

#include <llvm/Support/Endian.h>
#include <llvm/Support/xxhash.h>

#include <algorithm>
#include <cstring>

namespace metalloid::ir {
namespace {

using llvm::support::ulittle32_t;
using llvm::support::ulittle64_t;

constexpr std::string_view magic = "\x89MTLOID\n";
constexpr uint32_t formatVersion = 5;

struct Header {
  char magic[8];
  ulittle32_t version;
  ulittle32_t kind;
  ulittle64_t bodySize;
  ulittle64_t checksum[2]; // of the body, low half first
};

// The order of the fields in a file. Each list serves both reading and writing.
void fields(auto& stream, Member& m) { stream(m.name, m.offset, m.id, m.type); }
void fields(auto& stream, Type& t) {
  stream(t.dataType, t.size, t.alignment, t.members, t.element, t.length, t.isReadOnly);
  if (stream.version >= 5) stream(t.texture.shape, t.texture.access, t.texture.isDepth);
}
void fields(auto& stream, Argument& a) {
  stream(a.name, a.kind, a.index, a.isReference, a.isReadOnly, a.typeName, a.dataType, a.dataSize, a.alignment);
  if (stream.version >= 2) stream(a.types);
}
void fields(auto& stream, FunctionConstant& c) { stream(c.name, c.index, c.type); }
void fields(auto& stream, KernelInfo& k) {
  stream(k.name, k.arguments, k.maxThreadsPerThreadgroup, k.constants);
  if (stream.version >= 4) std::apply(std::ref(stream), k.requiredThreadsPerThreadgroup);
}
void fields(auto& stream, SourceFile& s) { stream(s.name, s.text); }
void fields(auto& stream, Unit& u) {
  stream(u.name, u.kernels, u.constants, u.exports, u.imports, u.sources, u.bitcode);
}

template <class T>
concept Number = std::is_integral_v<T> || std::is_enum_v<T>;
template <class T>
concept Text = std::is_convertible_v<T, std::string_view>;

class Writer {
public:
  explicit Writer(std::string& bytes) : bytes_(bytes) {}
  void operator()(const auto&... values) { (write(values), ...); }

  static constexpr uint32_t version = formatVersion;

private:
  template <class T> void write(const T& value) {
    if constexpr (Number<T>) {
      if (static_cast<uint64_t>(value) > UINT32_MAX) fail("the library is too large: no part of it may reach 4 GiB");
      const ulittle32_t word(static_cast<uint32_t>(value));
      bytes_.append(reinterpret_cast<const char*>(&word), sizeof word);
    } else if constexpr (Text<T>) {
      write(value.size());
      bytes_.append(value).append(-value.size() % 4, '\0');
    } else if constexpr (requires { value.begin(); }) {
      write(value.size());
      for (const auto& element : value) write(element);
    } else {
      fields(*this, const_cast<T&>(value));
    }
  }

  std::string& bytes_;
};

class Reader {
public:
  Reader(std::string_view bytes, uint32_t written) : version(written), rest_(bytes) {}
  void operator()(auto&... values) { (read(values), ...); }

  const uint32_t version;

private:
  std::string_view take(size_t size) {
    if (size > rest_.size()) fail("the library is damaged: a record runs past its end");
    return std::exchange(rest_, rest_.substr(size)).substr(0, size);
  }

  uint32_t word() { return llvm::support::endian::read32le(take(4).data()); }

  template <class T> void read(T& value) {
    if constexpr (Number<T>) {
      value = static_cast<T>(word());
    } else if constexpr (Text<T>) {
      value = take(word());
      take(-value.size() % 4);
    } else if constexpr (requires { value.begin(); }) {
      for (uint32_t count = word(); count > 0; --count) read(value.emplace_back());
    } else {
      fields(*this, value);
    }
  }

  std::string_view rest_;
};

llvm::XXH128_hash_t checksumOf(std::string_view body) {
  return llvm::xxh3_128bits({reinterpret_cast<const uint8_t*>(body.data()), body.size()});
}

// A library, the two kinds of universal binary, and the wrapped bitcode of an .air.
bool isApples(std::string_view bytes) {
  return bytes.starts_with(applesStart) || bytes.starts_with("\xCA\xFE\xBA\xBE") ||
         bytes.starts_with("\xCB\xFE\xBA\xBE") || bytes.starts_with("\xDE\xC0\x17\x0B");
}

std::string_view withoutApplesMarks(std::string_view bytes) {
  if (!bytes.starts_with(applesStart) || !bytes.substr(applesStart.size()).starts_with(magic)) return bytes;
  bytes.remove_prefix(applesStart.size());
  if (bytes.ends_with(applesEnd)) bytes.remove_suffix(applesEnd.size());
  return bytes;
}

bool isInRange(const Argument& argument) {
  const size_t count = argument.types.size();
  for (const Type& type : argument.types)
    if (type.element >= count || std::ranges::any_of(type.members, [&](const Member& m) { return m.type >= count; }))
      return false;
  switch (argument.kind) {
  case ArgumentKind::DeviceBuffer:
  case ArgumentKind::ConstantBuffer:
  case ArgumentKind::Threadgroup:
  case ArgumentKind::Sampler: return argument.index <= lastIndexOf(tableOf(argument.kind));
  case ArgumentKind::Texture: return argument.index <= lastIndexOf(tableOf(argument.kind)) && count > 0;
  case ArgumentKind::Texels: return false;
  }
  return false;
}

Header readHeader(std::string_view bytes) {
  if (bytes.empty()) fail("the library is empty");
  if (isApples(bytes))
    fail("the library was built by Apple's compiler, whose format Metalloid cannot run; "
         "build it again from its source with Metalloid's `metal`");
  if (!magic.starts_with(bytes.substr(0, magic.size())))
    fail("the data is not a Metalloid library (.metallib or .air)");
  Header header{};
  if (bytes.size() < sizeof header) fail("the library is truncated: it ends inside its header");
  std::memcpy(&header, bytes.data(), sizeof header);
  if (header.version > formatVersion)
    fail("the library has format version {}, which is newer than this Metalloid reads ({})", header.version.value(),
         formatVersion);
  return header;
}

} // namespace

std::string writeContainer(ContainerKind kind, std::span<const Unit> units) {
  std::string bytes(sizeof(Header), '\0');
  Writer{bytes}(units);
  const std::string_view body = std::string_view(bytes).substr(sizeof(Header));
  const llvm::XXH128_hash_t checksum = checksumOf(body);
  Header header{};
  magic.copy(header.magic, magic.size());
  header.version = formatVersion;
  header.kind = static_cast<uint32_t>(kind);
  header.bodySize = body.size();
  header.checksum[0] = checksum.low64;
  header.checksum[1] = checksum.high64;
  std::memcpy(bytes.data(), &header, sizeof header);
  return bytes;
}

Container readContainer(std::string_view bytes) {
  bytes = withoutApplesMarks(bytes);
  const Header header = readHeader(bytes);
  const std::string_view body = bytes.substr(sizeof header);
  if (body.size() < header.bodySize)
    fail("the library is truncated: it has {} of its {} bytes", bytes.size(), sizeof header + header.bodySize);
  const llvm::XXH128_hash_t checksum = checksumOf(body);
  if (body.size() != header.bodySize || checksum.low64 != header.checksum[0] || checksum.high64 != header.checksum[1])
    fail("the library is damaged: its checksum does not match its contents");
  Container container{.checksum = fmt::format("{:016x}{:016x}", checksum.high64, checksum.low64)};
  Reader{body, header.version}(container.units);
  for (const Unit& unit : container.units)
    for (const KernelInfo& kernel : unit.kernels)
      for (const Argument& argument : kernel.arguments)
        if (!isInRange(argument))
          fail("the library is damaged: a record of the kernel '{}' is out of range", kernel.name);
  return container;
}

bool looksCompiled(std::string_view bytes) { return bytes.starts_with(magic) || isApples(bytes); }

} // namespace metalloid::ir
