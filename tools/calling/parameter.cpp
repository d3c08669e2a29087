#include "calling/parameter.hpp"

#include "calling/objects.hpp"

#include <Metalloid/Metalloid.hpp>
#include <fmt/format.h>

namespace metalloid::calling {
namespace {

void requireWholeStructs(const Element& element, const ArrayForm& array) {
  const bool isStructured = array.scalar.kind == Scalar::Opaque;
  if (isStructured && array.scalar.size != element.size)
    throw WrongType(fmt::format("{} has {} bytes, and the array's items have {}. Metal aligns each member to its size, "
                                "and gives a vector of 3 the room of 4",
                                element.name, element.size, array.scalar.size));
  if (array.scalar == Scalar{Scalar::Float, 8}) throw WrongType("the array holds float64, which Metal does not have");
  if (array.bytes % element.size != 0)
    throw std::invalid_argument(
        fmt::format("{} bytes are not a whole number of {}, which has {}", array.bytes, element.name, element.size));
}

auto listedLater(MTL::StructType* type) {
  return std::async(std::launch::deferred, [type = NS::RetainPtr(type)] {
    const auto pool = newPool();
    return membersOf(type.get());
  });
}

Parameter::Kind kindOf(const MTL::Binding* binding) {
  switch (binding->type()) {
  case MTL::BindingTypeBuffer: return Parameter::Kind::Buffer;
  case MTL::BindingTypeThreadgroupMemory: return Parameter::Kind::ThreadgroupMemory;
  case MTL::BindingTypeTexture: return Parameter::Kind::Texture;
  case MTL::BindingTypeSampler: return Parameter::Kind::Sampler;
  case MTL::BindingTypeTensor:
  case MTL::BindingTypeVisibleFunctionTable: break;
  }
  throw WrongType(fmt::format("the parameter '{}' is a tensor or a function table, which needs a host program",
                              binding->name()->utf8String()));
}

} // namespace

Parameter::Parameter(const MTL::Binding* binding, const MTL::Argument* argument)
    : name(binding->name()->utf8String()), kind(kindOf(binding)), typeName(Metalloid::typeName(binding)->utf8String()),
      element(kind == Kind::Texture ? Element(argument->textureDataType(), "", 0)
                                    : Element(argument->bufferDataType(), typeName, argument->bufferDataSize())),
      members(listedLater(argument->bufferStructType())), index(binding->index()),
      alignment(std::min(argument->bufferAlignment(), alignof(std::max_align_t))),
      isReference(Metalloid::isReference(binding)), isUsed(binding->isUsed()), isWritten(Metalloid::isWritten(binding)),
      isReadOnly(binding->access() == MTL::BindingAccessReadOnly), arrayLength(argument->arrayLength()),
      textureType(argument->textureType()), isDepth(argument->isDepthTexture()) {}

void Parameter::requireFit(const ArrayForm& array) const {
  // These are how a kernel asks for bytes that it will cast.
  if (element.size == 0 || element.name == "char") return requireRoom(array.bytes);
  const bool isComplexPair = array.scalar == Scalar{Scalar::Complex, element.size} && element.numbers() == 2 &&
                             element.scalar.kind == Scalar::Float;
  if (element.isOpaque()) {
    requireWholeStructs(element, array);
    if (!array.fields.empty()) requireSameLayout(members.get(), array.fields);
  } else if (array.scalar != element.scalar && !isComplexPair)
    throw WrongType(fmt::format("it needs {}, and the array holds {}", element.scalar.name(), array.scalar.name()));
  else if (array.rowLength == 3 && element.rows == 3 && element.offsetOf(3) != 3 * element.scalar.size)
    throw std::invalid_argument(fmt::format(
        "{} has the room of 4 numbers for every 3, and the array has rows of 3: pad them, or declare a packed type",
        element.name));
  requireRoom(array.bytes);
}

void Parameter::requireRoom(size_t bytes) const {
  if (isReference && bytes < element.size)
    throw std::invalid_argument(fmt::format("it needs {} bytes, and has {}", element.size, bytes));
}

std::string Parameter::declaration() const {
  std::string plain = fmt::format("{}{} {}", element.name, isReference ? '&' : '*', name);
  switch (kind) {
  case Kind::Buffer: return plain;
  case Kind::ThreadgroupMemory: return "threadgroup " + plain;
  case Kind::Texture:
  case Kind::Sampler:
    return fmt::format("{} {}{}", typeName, name, arrayLength > 1 ? fmt::format("[{}]", arrayLength) : "");
  }
  __builtin_unreachable();
}

} // namespace metalloid::calling
