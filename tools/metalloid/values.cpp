#include "values.hpp"

#include "calling/image.hpp"
#include "calling/sampler.hpp"
#include "files.hpp"
#include "png.hpp"
#include "text.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <array>
#include <charconv>
#include <filesystem>
#include <sstream>

namespace metalloid::command {
namespace {

using namespace calling;

template <class T, class... Base> bool parses(std::string_view text, T& value, Base... base) {
  const auto [end, error] = std::from_chars(text.begin(), text.end(), value, base...);
  return error == std::errc() && end == text.end();
}

Number numberIn(std::string_view text) {
  if (text == "true" || text == "false") return int64_t(text == "true");
  const std::string_view digits = text.substr(text.starts_with('+') ? 1 : 0);
  if (int64_t value = 0; parses(digits, value)) return value;
  if (uint64_t value = 0; digits.starts_with("0x") ? parses(digits.substr(2), value, 16) : parses(digits, value))
    return value;
  if (double value = 0; parses(digits, value)) return value;
  throw std::invalid_argument(fmt::format("'{}' is not a number", text));
}

NpyArray zeros(const Element& element, uint64_t count) {
  const size_t size = std::max<size_t>(element.size, 1);
  if (count > openDevice("cpu")->recommendedMaxWorkingSetSize() / size)
    throw std::invalid_argument(fmt::format("{} do not fit in memory", bytesAsText(double(count) * double(size))));
  const Scalar scalar = element.isOpaque() ? Scalar{Scalar::Opaque, size} : element.scalar;
  NpyArray array{npyTypeOf(scalar), scalar, {count}, std::string(count * size, '\0')};
  if (element.columns > 1) array.shape.push_back(element.columns);
  if (element.rows > 1) array.shape.push_back(size / element.columns / scalar.size);
  return array;
}

NpyArray range(const Element& element, uint64_t count) {
  if (element.isOpaque()) throw WrongType(fmt::format("{} is not made of one kind of number", element.name));
  NpyArray array = zeros(element, count);
  for (uint64_t n = 0; n < count * element.numbers(); ++n)
    element.scalar.store(n, reinterpret_cast<std::byte*>(&array.bytes[element.offsetOf(n)]));
  return array;
}

NpyArray literal(const Element& element, std::string_view text) {
  const std::vector<std::byte> bytes = element.pack(numbersIn(text));
  NpyArray array = zeros(element, bytes.size() / element.size);
  array.bytes.assign(reinterpret_cast<const char*>(bytes.data()), bytes.size());
  return array;
}

NpyArray blankImage(const Parameter& parameter, MTL::Size size, bool forPng) {
  std::vector<uint64_t> shape{size.depth, size.height, size.width};
  const auto spare = ptrdiff_t(shape.size() - axesOf(parameter.textureType));
  if (std::count(shape.begin(), shape.begin() + spare, 1) != spare)
    throw std::invalid_argument(
        fmt::format("a {} cannot be {} x {} x {}", parameter.typeName, size.width, size.height, size.depth));
  shape.erase(shape.begin(), shape.begin() + spare);
  shape.push_back(4);
  uint64_t count = 1;
  for (const uint64_t extent : shape)
    if (__builtin_mul_overflow(count, extent, &count))
      throw std::invalid_argument("so many texels do not fit in memory");
  NpyArray array = zeros(forPng ? Element(MTL::DataTypeUChar, "", 0) : parameter.element, count);
  array.shape = shape;
  return array;
}

NpyArray parsed(std::string contents) { return isPng(contents) ? parsePng(contents) : parseNpy(std::move(contents)); }

NpyArray stored(const Parameter& parameter, const std::string& path) {
  return concerning([&] { return path; },
                    [&] {
                      NpyArray array = parsed(readInput(path));
                      // NumPy saves bfloat16 as plain bytes.
                      const Scalar wanted = parameter.element.scalar;
                      if (wanted.kind == Scalar::BrainFloat && array.type == npyTypeOf(wanted)) array.scalar = wanted;
                      parameter.requireFit({array.scalar, array.bytes.size(),
                                            array.shape.size() > 1 ? array.shape.back() : 0, array.fields});
                      return array;
                    });
}

} // namespace

std::vector<Number> numbersIn(std::string_view text) {
  constexpr std::string_view separators = ", \t\r\n[]()";
  std::vector<Number> numbers;
  for (size_t first = text.find_first_not_of(separators); first != text.npos;) {
    const size_t end = text.find_first_of(separators, first);
    numbers.push_back(numberIn(text.substr(first, end - first)));
    first = text.find_first_not_of(separators, end);
  }
  return numbers;
}

uint64_t countIn(std::string_view text, uint64_t least) {
  uint64_t count = 0;
  const bool isCount = parses(text, count);
  if (!isCount && !text.empty() && std::ranges::all_of(text, isdigit))
    throw std::invalid_argument(fmt::format("{} is too large", text));
  if (!isCount || count < least)
    throw std::invalid_argument(fmt::format("'{}' is not a whole number of at least {}", text, least));
  return count;
}

MTL::Size sizeIn(std::string_view text) {
  std::array<uint64_t, 3> counts{1, 1, 1};
  for (uint64_t& count : counts) {
    const size_t comma = text.find(',');
    count = countIn(text.substr(0, comma));
    if (comma == text.npos) return {counts[0], counts[1], counts[2]};
    text.remove_prefix(comma + 1);
  }
  throw std::invalid_argument("there are at most three axes");
}

NpyArray arrayFor(const Parameter& parameter, const std::string& text) {
  const std::string_view after = std::string_view(text).substr(text.find(':') + 1);
  std::error_code ignored;
  const bool isFile = text.ends_with(".npy") || text.ends_with(".npz") || isPngName(text) ||
                      text.find('/') != text.npos ||
                      (text.find_first_not_of("0123456789.,-") != text.npos && std::filesystem::exists(text, ignored));
  NpyArray array = text.starts_with("zeros:")   ? zeros(parameter.element, countIn(after))
                   : text.starts_with("range:") ? range(parameter.element, countIn(after))
                   : isFile                     ? stored(parameter, text)
                                                : literal(parameter.element, text);
  parameter.requireRoom(array.bytes.size());
  return array;
}

NpyArray imageFor(const Parameter& parameter, const std::string& text, bool forPng) {
  constexpr std::string_view blank = "zeros:";
  if (text.starts_with(blank))
    return blankImage(parameter, sizeIn(std::string_view(text).substr(blank.size())), forPng);
  return concerning([&] { return text; },
                    [&] {
                      std::string contents = readInput(text);
                      return isPngName(text) ? parsePng(contents) : parsed(std::move(contents));
                    });
}

NS::SharedPtr<MTL::SamplerDescriptor> samplerIn(std::string_view text) {
  std::map<std::string, std::string> options;
  std::istringstream list{std::string(text == "default" ? "" : text)};
  for (std::string option; std::getline(list >> std::ws, option, ',');) {
    const size_t colons = option.find("::");
    if (colons == option.npos)
      throw std::invalid_argument(fmt::format("'{}' is not an option such as filter::linear", option));
    options[option.substr(0, colons)] = option.substr(colons + 2);
  }
  return describeSampler(options);
}

std::string elementsAsText(const Element& element, std::span<const std::byte> bytes, size_t most) {
  const size_t size = std::max<size_t>(element.size, 1), count = bytes.size() / size;
  std::vector<std::string> items;
  for (size_t i = 0; i < count; ++i) {
    if (i == most && count - most > most) {
      items.emplace_back("...");
      i = count - most;
    }
    const auto* first = reinterpret_cast<const unsigned char*>(&bytes[i * size]);
    std::vector<std::string> numbers(element.isOpaque() ? 0 : element.numbers());
    for (size_t n = 0; n < numbers.size(); ++n)
      numbers[n] = element.scalar.text(&bytes[i * size + element.offsetOf(n)]);
    items.push_back(numbers.empty()       ? fmt::format("\"{:02x}\"", fmt::join(first, first + size, ""))
                    : numbers.size() == 1 ? numbers[0]
                                          : fmt::format("[{}]", fmt::join(numbers, ", ")));
  }
  return fmt::format("[{}]", fmt::join(items, ", "));
}

} // namespace metalloid::command
