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
    size_t length = 1, stride = 0;
    for (MTL::ArrayType* array = member->arrayType(); array; array = array->elementArrayType()) {
      dataType = array->elementType();
      inner = array->elementStructType();
      length *= array->arrayLength();
      stride = array->stride();
    }
    if (inner) {
      collect(inner, path, offset, found);
    } else {
      const Scalar scalar = Element(dataType, "", 0).scalar;
      found.push_back({path, offset, scalar, stride == scalar.size ? length : 1});
    }
  }
}

// Bytes are how both sides spell padding.
bool isBytes(Scalar scalar) {
  return scalar.kind == Scalar::Opaque || (scalar.size == 1 && scalar.kind != Scalar::Bool);
}

bool overlap(const Field& a, const Field& b) {
  return a.offset < b.offset + b.count * b.scalar.size && b.offset < a.offset + a.count * a.scalar.size;
}

// A member in the field's place that has another type. Of those in a union, one with the field's type is enough.
const Field* memberUnlike(const Field& field, std::span<const Field> members) {
  if (isBytes(field.scalar)) return nullptr;
  const Scalar scalar =
      field.scalar.kind == Scalar::Complex ? Scalar{Scalar::Float, field.scalar.size / 2} : field.scalar;
  for (const Field& member : members) {
    const auto excuses = [&](const Field& other) { return other.scalar == scalar && overlap(other, member); };
    if (overlap(member, field) && !isBytes(member.scalar) && std::ranges::none_of(members, excuses)) return &member;
  }
  return nullptr;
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
