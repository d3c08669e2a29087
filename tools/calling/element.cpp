#include "calling/element.hpp"

#include <fmt/format.h>

#include <bit>
#include <cmath>
#include <cstring>

namespace metalloid::calling {
namespace {

struct Family {
  MTL::DataType first; // followed by its three vectors, and for float and half by nine matrices
  const char* name;
  Scalar scalar;
};

constexpr Family families[] = {
    {MTL::DataTypeBool, "bool", {Scalar::Bool, 1}},         {MTL::DataTypeChar, "char", {Scalar::Signed, 1}},
    {MTL::DataTypeUChar, "uchar", {Scalar::Unsigned, 1}},   {MTL::DataTypeShort, "short", {Scalar::Signed, 2}},
    {MTL::DataTypeUShort, "ushort", {Scalar::Unsigned, 2}}, {MTL::DataTypeInt, "int", {Scalar::Signed, 4}},
    {MTL::DataTypeUInt, "uint", {Scalar::Unsigned, 4}},     {MTL::DataTypeLong, "long", {Scalar::Signed, 8}},
    {MTL::DataTypeULong, "ulong", {Scalar::Unsigned, 8}},   {MTL::DataTypeHalf, "half", {Scalar::Float, 2}},
    {MTL::DataTypeFloat, "float", {Scalar::Float, 4}},      {MTL::DataTypeBFloat, "bfloat", {Scalar::BrainFloat, 2}}};

// Reflection calls an atomic a struct.
bool isAtomicOf(std::string_view name, const Family& family) {
  if (name.starts_with("metal::")) name.remove_prefix(std::strlen("metal::"));
  const std::string spelled =
      std::string(family.name).starts_with('u') ? fmt::format("unsigned {}", family.name + 1) : family.name;
  return name == fmt::format("atomic_{}", family.name) || name == fmt::format("atomic<{}>", family.name) ||
         name == fmt::format("atomic<{}>", spelled);
}

template <class T> T read(const std::byte* from) {
  T value;
  std::memcpy(&value, from, sizeof value);
  return value;
}

template <class T> void write(T value, std::byte* to) { std::memcpy(to, &value, sizeof value); }

double asDouble(Number number) {
  return std::visit([](auto value) { return double(value); }, number);
}

std::string asText(Number number) {
  return std::visit([](auto value) { return fmt::to_string(value); }, number);
}

// To the nearest, and ties to even.
uint16_t brainFloatBits(float value) {
  const auto bits = std::bit_cast<uint32_t>(value);
  return std::isnan(value) ? 0x7FC0 : (bits + 0x7FFF + (bits >> 16 & 1)) >> 16;
}

void storeFloat(Scalar scalar, double value, std::byte* to) {
  if (scalar.kind == Scalar::BrainFloat) return write(brainFloatBits(float(value)), to);
  scalar.size == 2 ? write(_Float16(value), to) : write(float(value), to);
}

} // namespace

std::string Scalar::name() const {
  switch (kind) {
  case Bool: return "bool";
  case Signed: return fmt::format("int{}", 8 * size);
  case Unsigned: return fmt::format("uint{}", 8 * size);
  case Float: return fmt::format("float{}", 8 * size);
  case BrainFloat: return "bfloat16";
  case Complex: return fmt::format("complex{}", 8 * size);
  default: return fmt::format("items of {} bytes", size);
  }
}

void Scalar::store(Number number, std::byte* to) const {
  bool fits = true;
  if (kind == Float || kind == BrainFloat) {
    storeFloat(*this, asDouble(number), to);
    fits = std::isinf(asDouble(number)) || !std::isinf(asDouble(load(to)));
  } else {
    if (std::holds_alternative<double>(number))
      throw WrongType(fmt::format("{} needs an integer, not the float {}", name(), asText(number)));
    const __int128 value = std::visit([](auto each) { return __int128(each); }, number);
    const __int128 count = __int128(1) << (kind == Bool ? 1 : 8 * size), least = kind == Signed ? -count / 2 : 0;
    fits = value >= least && value < least + count;
    std::memcpy(to, &value, size);
  }
  if (!fits) throw std::invalid_argument(fmt::format("{} is out of range for {}", asText(number), name()));
}

Number Scalar::load(const std::byte* from) const {
  if (kind == BrainFloat) return double(std::bit_cast<float>(uint32_t(read<uint16_t>(from)) << 16));
  if (kind == Float)
    return size == 2 ? double(read<_Float16>(from)) : size == 4 ? double(read<float>(from)) : read<double>(from);
  uint64_t bits = 0;
  std::memcpy(&bits, from, size);
  const size_t spare = 64 - 8 * size;
  return kind == Signed ? Number(int64_t(bits << spare) >> spare) : Number(bits);
}

std::string Scalar::text(const std::byte* from) const {
  const Number number = load(from);
  if (kind == Bool) return *from == std::byte() ? "false" : "true";
  const double* value = std::get_if<double>(&number);
  if (!value) return asText(number);
  for (int digits = 1; size == 2 && std::isfinite(*value); ++digits) {
    const double rounded = std::stod(fmt::format("{:.{}g}", *value, digits));
    std::byte again[2];
    storeFloat(*this, rounded, again);
    if (std::memcmp(again, from, size) == 0) return fmt::to_string(rounded);
  }
  return fmt::to_string(float(*value));
}

Element::Element(MTL::DataType type, std::string declaredName, size_t declaredSize)
    : name(std::move(declaredName)), size(declaredSize), scalar{Scalar::Opaque, declaredSize} {
  for (const Family& family : families) {
    const size_t place = type == MTL::DataTypeStruct && isAtomicOf(name, family) ? 0 : type - family.first;
    if (place >= (family.scalar.kind == Scalar::Float ? 13 : 4)) continue;
    scalar = family.scalar;
    rows = place < 4 ? place + 1 : (place - 4) % 3 + 2;
    columns = place < 4 ? 1 : (place - 4) / 3 + 2;
    // A function constant's type comes with neither.
    if (name.empty()) name = rows == 1 ? family.name : fmt::format("{}{}", family.name, rows);
    if (size == 0) size = scalar.size * std::bit_ceil(rows);
  }
}

std::vector<std::byte> Element::pack(std::span<const Number> values) const {
  if (isOpaque()) throw WrongType(fmt::format("{} cannot be made from plain numbers: give structured data", name));
  if (values.size() % numbers() != 0)
    throw std::invalid_argument(
        fmt::format("each {} takes {} numbers, and there are {}", name, numbers(), values.size()));
  std::vector<std::byte> bytes(values.size() / numbers() * size);
  for (size_t n = 0; n < values.size(); ++n) scalar.store(values[n], &bytes[offsetOf(n)]);
  return bytes;
}

} // namespace metalloid::calling
