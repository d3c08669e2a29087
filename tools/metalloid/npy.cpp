#include "npy.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <nlohmann/json.hpp>

#include <charconv>

namespace metalloid::command {
namespace {

using calling::Scalar;
using Json = nlohmann::json;

constexpr std::string_view magic = "\x93NUMPY";

[[noreturn]] void refuse(const std::string& cause) { throw std::invalid_argument(cause); }
[[noreturn]] void refuseHeader() { refuse("its header is damaged"); }

// A header is a Python literal. In a dictionary, each value's own text is kept beside it.
class HeaderReader {
public:
  explicit HeaderReader(std::string_view text) : rest_(text) {}

  Json value(int depth = 0) {
    constexpr int deepest = 64;
    if (depth > deepest) refuseHeader();
    if (take("True")) return true;
    if (take("False")) return false;
    if (take("(")) return list(")", depth);
    if (take("[")) return list("]", depth);
    if (take("{")) return dictionary(depth);
    return rest_.starts_with('\'') || rest_.starts_with('"') ? Json(quoted()) : Json(integer());
  }

private:
  bool take(std::string_view token) {
    rest_.remove_prefix(std::min(rest_.find_first_not_of(" \n"), rest_.size()));
    if (!rest_.starts_with(token)) return false;
    rest_.remove_prefix(token.size());
    return true;
  }

  Json list(std::string_view end, int depth) {
    Json items = Json::array();
    for (; !take(end); take(",")) items.push_back(value(depth + 1));
    return items;
  }

  Json dictionary(int depth) {
    Json entries = Json::object();
    for (; !take("}"); take(",")) {
      Json& entry = entries[value(depth + 1).get<std::string>()];
      if (!take(":") || !take("")) refuseHeader();
      const std::string_view before = rest_;
      entry["value"] = value(depth + 1);
      entry["text"] = before.substr(0, before.size() - rest_.size());
    }
    return entries;
  }

  std::string quoted() {
    size_t end = 1;
    while (end < rest_.size() && rest_[end] != rest_[0]) end += rest_[end] == '\\' ? 2 : 1;
    if (end >= rest_.size()) refuseHeader();
    const std::string text(rest_.substr(1, end - 1));
    rest_.remove_prefix(end + 1);
    return text;
  }

  uint64_t integer() {
    uint64_t number = 0;
    const auto [end, error] = std::from_chars(rest_.begin(), rest_.end(), number);
    if (error != std::errc()) refuseHeader();
    rest_.remove_prefix(end - rest_.begin());
    take("L"); // from Python 2
    return number;
  }

  std::string_view rest_;
};

uint64_t sizeOf(uint64_t size, const std::vector<uint64_t>& shape) {
  for (const uint64_t extent : shape)
    if (__builtin_mul_overflow(size, extent, &size)) refuseHeader();
  return size;
}

Scalar scalarNamed(const std::string& type) {
  if (type.size() < 2) refuseHeader();
  if (type[1] == 'O') refuse("it holds pickled Python objects, not numbers");
  if (type[1] == 'U' || type[1] == 'S') refuse("it holds text, not numbers");
  if (type[1] == 'M' || type[1] == 'm') refuse("it holds dates or times, not numbers");
  if (std::string_view("biufcV").find(type[1]) == std::string_view::npos) refuseHeader();
  return {Scalar::Kind(type[1]), HeaderReader(std::string_view(type).substr(2)).value().get<size_t>()};
}

// Lists the fields of `count` items of a type that start at `offset`, and returns the size of one.
uint64_t readFields(const Json& type, const std::string& path, uint64_t offset, uint64_t count,
                    std::vector<calling::Field>& fields) {
  if (type.is_string()) {
    if (type.get<std::string>().starts_with('>')) refuse("its fields are big-endian");
    return fields.emplace_back(path, offset, scalarNamed(type), count).scalar.size;
  }
  if (!type.is_array()) refuseHeader();
  uint64_t size = 0;
  for (const Json& field : type) {
    const std::string name = field.at(0).is_array() ? field[0].at(1) : field[0]; // A title may come before it.
    const std::vector<uint64_t> shape = field.size() > 2 ? field[2] : Json::array();
    size += sizeOf(readFields(field.at(1), fmt::format("{}.{}", path, name), offset + size, sizeOf(1, shape), fields),
                   shape);
  }
  return size;
}

void swapBytes(NpyArray& array) {
  const size_t size = array.scalar.size / (array.scalar.kind == Scalar::Complex ? 2 : 1);
  for (size_t first = 0; size > 1 && first + size <= array.bytes.size(); first += size)
    std::reverse(array.bytes.data() + first, array.bytes.data() + first + size);
}

void reorderFromFortran(NpyArray& array) {
  const size_t size = array.scalar.size;
  std::string ordered(array.bytes.size(), '\0');
  for (size_t first = 0; first < ordered.size(); first += size) {
    size_t rest = first / size, place = 0;
    for (const uint64_t extent : array.shape) {
      place = place * extent + rest % extent;
      rest /= extent;
    }
    array.bytes.copy(&ordered[place * size], size, first);
  }
  array.bytes = std::move(ordered);
}

NpyArray arrayOf(const Json& header, std::string bytes) {
  const Json& type = header.at("descr").at("value");
  NpyArray array{.shape = header.at("shape").at("value"), .bytes = std::move(bytes)};
  array.scalar =
      type.is_string() ? scalarNamed(type) : Scalar{Scalar::Opaque, readFields(type, "", 0, 1, array.fields)};
  array.type = type.is_string() ? npyTypeOf(array.scalar) : header["descr"]["text"].get<std::string>();
  const uint64_t size = sizeOf(array.scalar.size, array.shape);
  if (array.bytes.size() < size)
    refuse(fmt::format("it is cut short: it has {} of {} bytes of data", array.bytes.size(), size));
  if (array.bytes.size() > size) refuse("it holds more than one array, or stray bytes after its array");
  if (type.is_string() && type.get<std::string>().starts_with('>')) swapBytes(array);
  if (header.at("fortran_order").at("value")) reorderFromFortran(array);
  return array;
}

} // namespace

std::string npyTypeOf(Scalar scalar) {
  return fmt::format("'<{}{}'", char(scalar.kind == Scalar::BrainFloat ? Scalar::Opaque : scalar.kind), scalar.size);
}

NpyArray parseNpy(std::string contents) {
  if (contents.starts_with("PK")) refuse("it is an archive of arrays: save one with numpy.save");
  if (!contents.starts_with(magic) || contents.size() < magic.size() + 2) refuse("it is not a .npy file");
  const int version = static_cast<unsigned char>(contents[magic.size()]);
  if (version < 1 || version > 3) refuse(fmt::format("its format is version {}, and the newest known is 3", version));
  const size_t lengthAt = magic.size() + 2, headerAt = lengthAt + (version == 1 ? 2 : 4);
  uint32_t length = 0;
  contents.copy(reinterpret_cast<char*>(&length), headerAt - lengthAt, lengthAt);
  if (contents.size() < headerAt + length) refuse("it is cut short in its header");
  try {
    const Json header = HeaderReader(std::string_view(contents).substr(headerAt, length)).value();
    NpyArray array = arrayOf(header, std::move(contents.erase(0, headerAt + length)));
    // Before version 3, the names of fields are in Latin-1.
    for (size_t i = array.type.size(); version < 3 && i-- > 0;)
      if (const auto byte = static_cast<unsigned char>(array.type[i]); byte > 127)
        array.type.replace(i, 1, fmt::format("\\x{:x}", byte));
    return array;
  } catch (const Json::exception&) {
    refuseHeader();
  }
}

std::string npyHeader(const NpyArray& array) {
  constexpr size_t alignment = 64, longestPrefix = 12;
  std::string text = fmt::format("{{'descr': {}, 'fortran_order': False, 'shape': ({}{})}}", array.type,
                                 fmt::join(array.shape, ", "), array.shape.size() == 1 ? "," : "");
  const bool isPlain = text.size() + alignment <= UINT16_MAX && std::ranges::all_of(text, isascii);
  const size_t prefix = isPlain ? longestPrefix - 2 : longestPrefix;
  text.append(alignment - 1 - (prefix + text.size()) % alignment, ' ') += '\n';
  const auto length = uint32_t(text.size());
  return std::string(magic) + char(isPlain ? 1 : 3) + '\0' +
         std::string(reinterpret_cast<const char*>(&length), isPlain ? 2 : 4) + text;
}

} // namespace metalloid::command
