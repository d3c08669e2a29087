#include "metal/data_type.hpp"

#include <fmt/format.h>

namespace metalloid::runtime {

ConstantType::ConstantType(NS::UInteger dataType) : name(fmt::format("data type {}", dataType)) {
  // Each scalar's three vectors follow it.
  constexpr struct {
    MTL::DataType type;
    const char* name;
    size_t size;
  } scalars[] = {
      {MTL::DataTypeBool, "bool", 1},   {MTL::DataTypeChar, "char", 1},     {MTL::DataTypeUChar, "uchar", 1},
      {MTL::DataTypeShort, "short", 2}, {MTL::DataTypeUShort, "ushort", 2}, {MTL::DataTypeInt, "int", 4},
      {MTL::DataTypeUInt, "uint", 4},   {MTL::DataTypeLong, "long", 8},     {MTL::DataTypeULong, "ulong", 8},
      {MTL::DataTypeHalf, "half", 2},   {MTL::DataTypeBFloat, "bfloat", 2}, {MTL::DataTypeFloat, "float", 4}};
  for (const auto& scalar : scalars)
    if (dataType - scalar.type < 4) {
      elementSize = scalar.size;
      elements = dataType - scalar.type + 1;
      name = elements == 1 ? scalar.name : fmt::format("{}{}", scalar.name, elements);
    }
}

} // namespace metalloid::runtime
