#include "calling/fields.hpp"

#include "calling/element.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace metalloid::calling {
namespace {

void collect(const MTL::StructType* type, const std::string& outerPath, size_t outerOffset, std::vector<Field>& found) {
  const NS::Array* members = type->members();
  for (size_t i = 0; i < members->count(); ++i) {
    auto* member = members->object<MTL::StructMember>(i);
    const std::string path = outerPath + '.' + member->name()->utf8String();
    const size_t offset = outerOffset + member->offset();
    MTL::DataType dataType = member->dataType();
    const MTL::StructType* inner = member->structType();
    for (MTL::ArrayType* array = member->arrayType(); array; array = array->elementArrayType()) {
      dataType = array->elementType();
      inner = array->elementStructType();
    }
    if (inner)
      collect(inner, path, offset, found);
    else
      found.push_back({path, offset, Element(dataType, "", 0).scalar});
  }
}

// Bytes are how both sides spell padding.
bool isBytes(Scalar scalar) {
  return scalar.kind == Scalar::Opaque || (scalar.size == 1 && scalar.kind != Scalar::Bool);
}

// A member in the field's place that has another type. Of those in a union, one with the field's type is enough.
const Field* memberUnlike(const Field& field, std::span<const Field> members) {
  if (isBytes(field.scalar)) return nullptr;
  const Scalar scalar =
      field.scalar.kind == Scalar::Complex ? Scalar{Scalar::Float, field.scalar.size / 2} : field.scalar;
  const Field* unlike = nullptr;
  for (const Field& member : members) {
    if (member.offset < field.offset || member.offset >= field.offset + field.count * field.scalar.size) continue;
    if (member.scalar == scalar) return nullptr;
    if (!unlike && !isBytes(member.scalar)) unlike = &member;
  }
  return unlike;
}

} // namespace

std::vector<Field> membersOf(const MTL::StructType* type) {
  std::vector<Field> members;
  if (type) collect(type, "", 0, members);
  return members;
}

void requireSameLayout(std::span<const Field> members, std::span<const Field> fields) {
  for (const Field& field : fields) {
    const auto namesake = std::ranges::find(members, field.path, &Field::path);
    const bool isMisplaced = namesake != members.end() && namesake->offset != field.offset;
    if (const Field* odd = isMisplaced ? &*namesake : memberUnlike(field, members))
      throw WrongType(fmt::format("the member '{}' is {} at byte {}, and the array's field '{}' is {} at byte {}",
                                  odd->path.substr(1), odd->scalar.name(), odd->offset, field.path.substr(1),
                                  field.scalar.name(), field.offset));
  }
}

} // namespace metalloid::calling
