#include "metal/code/type.hpp"

#include "metal/resources/tensor.hpp"

namespace metalloid::runtime {

TypeView::Table::Table(std::vector<ir::Type> all) : types(std::move(all)), summaries(types.size()) {
  for (uint32_t place = 0; place < types.size(); ++place) summarize(place);
}

TypeView::Table::Summary TypeView::Table::summarize(uint32_t place) {
  if (summaries[place]) return *summaries[place];
  Summary& summary = summaries[place].emplace();
  const ir::Type& type = types[place];
  if (type.dataType == MTL::DataTypeArray) {
    const Summary element = summarize(type.element);
    return summary = {type.length * element.idCount, element.isArgumentBuffer};
  }
  if (type.dataType != MTL::DataTypeStruct) return summary = {1, isAddress(type.dataType)};
  uint64_t next = 0;
  for (const ir::Member& member : type.members) {
    const Summary part = summarize(member.type);
    next = (member.id == ir::noId ? next : member.id) + part.idCount;
    summary.idCount = std::max(summary.idCount, next);
    summary.isArgumentBuffer |= member.id != ir::noId || part.isArgumentBuffer;
  }
  return summary;
}

TypeView::TypeView(std::vector<ir::Type> table) : table_(std::make_shared<Table>(std::move(table))) {}

TypeView TypeView::of(const ir::Argument& argument) {
  std::vector<ir::Type> table = argument.types;
  if (table.empty()) table.push_back({argument.dataType, argument.dataSize, argument.alignment});
  table.push_back({.dataType = MTL::DataTypePointer, .size = 8, .alignment = 8, .isReadOnly = argument.isReadOnly});
  const size_t last = table.size() - 1;
  return TypeView(std::move(table)).at(last);
}

TypeView TypeView::at(uint32_t place) const {
  TypeView other = *this;
  other.place_ = place;
  return other;
}

std::vector<TypeView::Member> TypeView::members() const {
  std::vector<Member> result;
  uint64_t next = 0;
  for (const ir::Member& member : (*this)->members) {
    const TypeView type = at(member.type);
    result.push_back({member.name, member.offset, member.id == ir::noId ? next : member.id, type.idCount(), type});
    next = result.back().id + result.back().idCount;
  }
  return result;
}

template <> struct State<MTL::Type> : Object {
  explicit State(TypeView described) : type(std::move(described)) {}

  const TypeView type;
};

template <> struct State<MTL::StructType> : State<MTL::Type> {
  using State<MTL::Type>::State;
};

template <> struct State<MTL::ArrayType> : State<MTL::Type> {
  using State<MTL::Type>::State;
};

template <> struct State<MTL::PointerType> : State<MTL::Type> {
  using State<MTL::Type>::State;
};

template <> struct State<MTL::TensorReferenceType> : State<MTL::Type> {
  using State<MTL::Type>::State;
};

template <> struct State<MTL::TextureReferenceType> : State<MTL::Type> {
  using State<MTL::Type>::State;
};

template <> struct State<MTL::StructMember> : Object {
  explicit State(const TypeView::Member& described) : member(described), name(makeString(described.name)) {}

  const TypeView::Member member;
  const Ref<NS::String> name;
};

namespace {

template <class Public> Public* as(MTL::DataType kind, const TypeView& type) {
  return type.is(kind) ? autoreleased(make<Public>(type)) : nullptr;
}

MTL::ArrayType* asArray(const TypeView& type) { return as<MTL::ArrayType>(MTL::DataTypeArray, type); }

} // namespace

MTL::StructType* asStruct(const TypeView& type) { return as<MTL::StructType>(MTL::DataTypeStruct, type); }
MTL::PointerType* asPointer(const TypeView& type) { return as<MTL::PointerType>(MTL::DataTypePointer, type); }
MTL::TensorReferenceType* asTensor(const TypeView& type) {
  return as<MTL::TensorReferenceType>(MTL::DataTypeTensor, type);
}
MTL::TextureReferenceType* asTexture(const TypeView& type) {
  return as<MTL::TextureReferenceType>(MTL::DataTypeTexture, type);
}

MTL::BindingAccess bindingAccessOf(ir::TextureAccess access) {
  if (access == ir::TextureAccess::ReadWrite) return MTL::BindingAccessReadWrite;
  return access == ir::TextureAccess::Write ? MTL::BindingAccessWriteOnly : MTL::BindingAccessReadOnly;
}

} // namespace metalloid::runtime

using namespace metalloid::runtime;

METALLOID_GETTER(MTL::Type, MTL::DataType, dataType, DataType(self.type->dataType))

METALLOID_GETTER(MTL::StructMember, NS::String*, name, self.name.get())
METALLOID_GETTER(MTL::StructMember, NS::UInteger, offset, self.member.offset)
METALLOID_GETTER(MTL::StructMember, NS::UInteger, argumentIndex, self.member.id)
METALLOID_GETTER(MTL::StructMember, MTL::DataType, dataType, DataType(self.member.type->dataType))
METALLOID_METHOD(MTL::StructMember, MTL::StructType*, structType(), asStruct(self.member.type))
METALLOID_METHOD(MTL::StructMember, MTL::ArrayType*, arrayType(), asArray(self.member.type))
METALLOID_METHOD(MTL::StructMember, MTL::PointerType*, pointerType(), asPointer(self.member.type))
METALLOID_METHOD(MTL::StructMember, MTL::TensorReferenceType*, tensorReferenceType(), asTensor(self.member.type))
METALLOID_METHOD(MTL::StructMember, MTL::TextureReferenceType*, textureReferenceType(), asTexture(self.member.type))

NS::Array* MTL::StructType::members() const {
  return with(this, [](auto& self) {
    std::vector<Ref<NS::Object>> all;
    for (const TypeView::Member& member : self.type.members()) all.emplace_back(make<StructMember>(member));
    return autoreleased(make<NS::Array>(std::move(all)));
  });
}

MTL::StructMember* MTL::StructType::memberByName(const NS::String* name) {
  return with(this, [&](auto& self) -> StructMember* {
    for (const TypeView::Member& member : self.type.members())
      if (member.name == textOf(name)) return autoreleased(make<StructMember>(member));
    return nullptr;
  });
}

METALLOID_GETTER(MTL::ArrayType, NS::UInteger, arrayLength, self.type->length)
METALLOID_GETTER(MTL::ArrayType, NS::UInteger, stride, self.type.element()->size)
METALLOID_GETTER(MTL::ArrayType, NS::UInteger, argumentIndexStride, self.type.element().idCount())
METALLOID_GETTER(MTL::ArrayType, MTL::DataType, elementType, DataType(self.type.element()->dataType))
METALLOID_METHOD(MTL::ArrayType, MTL::StructType*, elementStructType(), asStruct(self.type.element()))
METALLOID_METHOD(MTL::ArrayType, MTL::ArrayType*, elementArrayType(), asArray(self.type.element()))
METALLOID_METHOD(MTL::ArrayType, MTL::PointerType*, elementPointerType(), asPointer(self.type.element()))
METALLOID_METHOD(MTL::ArrayType, MTL::TensorReferenceType*, elementTensorReferenceType(), asTensor(self.type.element()))
METALLOID_METHOD(MTL::ArrayType, MTL::TextureReferenceType*, elementTextureReferenceType(),
                 asTexture(self.type.element()))

METALLOID_GETTER(MTL::PointerType, MTL::BindingAccess, access,
                 self.type->isReadOnly ? BindingAccessReadOnly : BindingAccessReadWrite)
METALLOID_GETTER(MTL::PointerType, NS::UInteger, alignment, self.type.element()->alignment)
METALLOID_GETTER(MTL::PointerType, NS::UInteger, dataSize, self.type.element()->size)
METALLOID_GETTER(MTL::PointerType, bool, elementIsArgumentBuffer, self.type.element().isArgumentBuffer())
METALLOID_GETTER(MTL::PointerType, MTL::DataType, elementType, DataType(self.type.element()->dataType))
METALLOID_METHOD(MTL::PointerType, MTL::StructType*, elementStructType(), asStruct(self.type.element()))
METALLOID_METHOD(MTL::PointerType, MTL::ArrayType*, elementArrayType(), asArray(self.type.element()))

METALLOID_GETTER(MTL::TextureReferenceType, MTL::BindingAccess, access, bindingAccessOf(self.type->texture.access))
METALLOID_GETTER(MTL::TextureReferenceType, MTL::TextureType, textureType, TextureType(self.type->texture.shape))
METALLOID_GETTER(MTL::TextureReferenceType, MTL::DataType, textureDataType, DataType(self.type.element()->dataType))
METALLOID_GETTER(MTL::TextureReferenceType, bool, isDepthTexture, self.type->texture.isDepth)

METALLOID_GETTER(MTL::TensorReferenceType, MTL::BindingAccess, access,
                 self.type->isReadOnly ? BindingAccessReadOnly : BindingAccessReadWrite)
METALLOID_GETTER(MTL::TensorReferenceType, MTL::TensorDataType, tensorDataType,
                 TensorDataType(self.type.element()->dataType))
METALLOID_GETTER(MTL::TensorReferenceType, MTL::DataType, indexType,
                 self.type->members.empty() ? DataTypeNone : DataType(self.type.members().front().type->dataType))

MTL::TensorExtents* MTL::TensorReferenceType::dimensions() const {
  return with(this, [](auto& self) {
    Extents sizes;
    for (const metalloid::ir::Member& dimension : self.type->members)
      sizes.push_back(dimension.offset == metalloid::ir::dynamicExtent ? -1 : int64_t(dimension.offset));
    return autoreleased(make<TensorExtents>(std::move(sizes)));
  });
}
