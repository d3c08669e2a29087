#include "calling/element.hpp"

#include <fmt/format.h>

#include <bit>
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

} // namespace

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
