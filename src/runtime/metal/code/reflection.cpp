#include "metal/code/reflection.hpp"

#include "ir/type_names.hpp"

#include <Metalloid/Metalloid.hpp>

namespace metalloid::runtime {

template <> struct State<MTL::BufferBinding> : State<MTL::Binding> {
  using State<MTL::Binding>::State;
};

template <> struct State<MTL::ThreadgroupBinding> : State<MTL::Binding> {
  using State<MTL::Binding>::State;
};

template <> struct State<MTL::TensorBinding> : State<MTL::Binding> {
  using State<MTL::Binding>::State;
};

template <> struct State<MTL::TextureBinding> : State<MTL::Binding> {
  using State<MTL::Binding>::State;
};

template <> struct State<MTL::Argument> : State<MTL::Binding> {
  using State<MTL::Binding>::State;
};

template <> struct State<MTL::ComputePipelineReflection> : Object {
  Ref<NS::Array> bindings = make<NS::Array>(), arguments = make<NS::Array>();
};

namespace {

MTL::BindingType bindingTypeOf(const ir::Argument& argument) {
  if (argument.dataType == MTL::DataTypeVisibleFunctionTable) return MTL::BindingTypeVisibleFunctionTable;
  if (argument.dataType == MTL::DataTypeTensor) return MTL::BindingTypeTensor;
  switch (ir::tableOf(argument.kind)) {
  case ir::ArgumentTable::Buffers: return MTL::BindingTypeBuffer;
  case ir::ArgumentTable::ThreadgroupMemory: return MTL::BindingTypeThreadgroupMemory;
  case ir::ArgumentTable::Textures: return MTL::BindingTypeTexture;
  case ir::ArgumentTable::Samplers: return MTL::BindingTypeSampler;
  }
  __builtin_unreachable();
}

MTL::BindingAccess accessOf(const ir::Argument& argument) {
  if (argument.kind == ir::ArgumentKind::Texture) return bindingAccessOf(argument.types.at(0).texture.access);
  // A tensor's handle is always constant.
  const bool isReadOnly =
      argument.dataType == MTL::DataTypeTensor ? argument.types.at(0).isReadOnly : argument.isReadOnly;
  return isReadOnly || argument.kind == ir::ArgumentKind::Sampler ? MTL::BindingAccessReadOnly
                                                                  : MTL::BindingAccessReadWrite;
}

bool isNextElement(const ir::Argument& argument, const DeclaredParameter& array) {
  return (argument.kind == ir::ArgumentKind::Texture || argument.kind == ir::ArgumentKind::Sampler) &&
         argument.kind == array.argument.kind && !argument.name.empty() && argument.name == array.argument.name &&
         argument.index == array.argument.index + array.arrayLength;
}

std::vector<DeclaredParameter> parametersOf(const passes::PreparedKernel& kernel) {
  std::vector<DeclaredParameter> all;
  // The one that an argument is a part of.
  const auto ownerOf = [&](const ir::Argument& argument) -> DeclaredParameter& {
    if (argument.kind == ir::ArgumentKind::Texels)
      return *std::ranges::find_if(all, [&](const DeclaredParameter& each) {
        return each.argument.kind == ir::ArgumentKind::Texture &&
               argument.index - each.argument.index < each.arrayLength;
      });
    if (all.empty() || !isNextElement(argument, all.back())) return all.emplace_back(argument);
    ++all.back().arrayLength;
    return all.back();
  };
  for (size_t i = 0; i < kernel.arguments.size(); ++i) {
    DeclaredParameter& owner = ownerOf(kernel.arguments[i]);
    owner.isUsed |= kernel.uses[i].read || kernel.uses[i].written;
    owner.isWritten |= kernel.uses[i].written;
  }
  return all;
}

Ref<NS::Object> makeBinding(const DeclaredParameter& declared) {
  switch (bindingTypeOf(declared.argument)) {
  case MTL::BindingTypeBuffer: return make<MTL::BufferBinding>(declared);
  case MTL::BindingTypeThreadgroupMemory: return make<MTL::ThreadgroupBinding>(declared);
  case MTL::BindingTypeTexture: return make<MTL::TextureBinding>(declared);
  case MTL::BindingTypeTensor: return make<MTL::TensorBinding>(declared);
  default: return make<MTL::Binding>(declared);
  }
}

uint32_t field(const NS::Object* binding, uint32_t ir::Argument::* which) {
  return with(asBinding(binding), [&](auto& self) { return self.argument.*which; });
}

MTL::StructType* structTypeOf(const NS::Object* binding) {
  return with(asBinding(binding), [](auto& self) { return asStruct(TypeView::of(self.argument).element()); });
}

MTL::PointerType* pointerTypeOf(const NS::Object* binding) {
  return with(asBinding(binding), [](auto& self) { return asPointer(TypeView::of(self.argument)); });
}

MTL::TensorReferenceType* tensorTypeOf(const MTL::TensorBinding* binding) {
  return with(binding, [](auto& self) { return asTensor(TypeView::of(self.argument).element()); });
}

MTL::TextureReferenceType* textureTypeOf(const NS::Object* binding) {
  return with(asBinding(binding), [](auto& self) { return asTexture(TypeView::of(self.argument).element()); });
}

NS::UInteger arrayLengthOf(const NS::Object* binding) {
  return with(asBinding(binding), [](auto& self) { return self.arrayLength; });
}

} // namespace

Ref<MTL::ComputePipelineReflection> reflect(const passes::PreparedKernel& kernel) {
  auto reflection = make<MTL::ComputePipelineReflection>();
  auto& bindings = stateOf(stateOf(reflection).bindings).objects;
  auto& arguments = stateOf(stateOf(reflection).arguments).objects;
  for (const DeclaredParameter& declared : parametersOf(kernel)) {
    bindings.emplace_back(makeBinding(declared));
    arguments.emplace_back(make<MTL::Argument>(declared));
  }
  return reflection;
}

} // namespace metalloid::runtime

using namespace metalloid::runtime;
using Declared = metalloid::ir::Argument;

METALLOID_GETTER(MTL::ComputePipelineReflection, NS::Array*, bindings, self.bindings.get())
METALLOID_GETTER(MTL::ComputePipelineReflection, NS::Array*, arguments, self.arguments.get())

METALLOID_GETTER(MTL::Binding, NS::String*, name, self.name.get())
METALLOID_GETTER(MTL::Binding, MTL::BindingType, type, bindingTypeOf(self.argument))
METALLOID_GETTER(MTL::Binding, MTL::BindingAccess, access, accessOf(self.argument))
METALLOID_GETTER(MTL::Binding, NS::UInteger, index, self.argument.index)
METALLOID_GETTER(MTL::Binding, bool, isUsed, self.isUsed)
METALLOID_GETTER(MTL::Binding, bool, isArgument, true)

bool MTL::Binding::used() const { return isUsed(); }
bool MTL::Binding::argument() const { return isArgument(); }

NS::UInteger MTL::BufferBinding::bufferAlignment() const { return field(this, &Declared::alignment); }
NS::UInteger MTL::BufferBinding::bufferDataSize() const { return field(this, &Declared::dataSize); }
MTL::DataType MTL::BufferBinding::bufferDataType() const { return DataType(field(this, &Declared::dataType)); }
MTL::StructType* MTL::BufferBinding::bufferStructType() const { return structTypeOf(this); }
MTL::PointerType* MTL::BufferBinding::bufferPointerType() const { return pointerTypeOf(this); }
NS::UInteger MTL::ThreadgroupBinding::threadgroupMemoryAlignment() const { return field(this, &Declared::alignment); }
NS::UInteger MTL::ThreadgroupBinding::threadgroupMemoryDataSize() const { return field(this, &Declared::dataSize); }
MTL::TensorDataType MTL::TensorBinding::tensorDataType() const { return tensorTypeOf(this)->tensorDataType(); }
MTL::DataType MTL::TensorBinding::indexType() const { return tensorTypeOf(this)->indexType(); }
MTL::TensorExtents* MTL::TensorBinding::dimensions() const { return tensorTypeOf(this)->dimensions(); }
MTL::TextureType MTL::TextureBinding::textureType() const { return textureTypeOf(this)->textureType(); }
MTL::DataType MTL::TextureBinding::textureDataType() const { return textureTypeOf(this)->textureDataType(); }
bool MTL::TextureBinding::isDepthTexture() const { return textureTypeOf(this)->isDepthTexture(); }
bool MTL::TextureBinding::depthTexture() const { return isDepthTexture(); }
NS::UInteger MTL::TextureBinding::arrayLength() const { return arrayLengthOf(this); }

NS::String* MTL::Argument::name() const { return asBinding(this)->name(); }
MTL::ArgumentType MTL::Argument::type() const { return ArgumentType(asBinding(this)->type()); }
MTL::BindingAccess MTL::Argument::access() const { return asBinding(this)->access(); }
NS::UInteger MTL::Argument::index() const { return asBinding(this)->index(); }
bool MTL::Argument::isActive() const { return asBinding(this)->isUsed(); }
bool MTL::Argument::active() const { return isActive(); }
NS::UInteger MTL::Argument::arrayLength() const { return arrayLengthOf(this); }
NS::UInteger MTL::Argument::bufferAlignment() const { return field(this, &Declared::alignment); }
NS::UInteger MTL::Argument::bufferDataSize() const { return field(this, &Declared::dataSize); }
MTL::DataType MTL::Argument::bufferDataType() const { return DataType(field(this, &Declared::dataType)); }
MTL::StructType* MTL::Argument::bufferStructType() const { return structTypeOf(this); }
MTL::PointerType* MTL::Argument::bufferPointerType() const { return pointerTypeOf(this); }
NS::UInteger MTL::Argument::threadgroupMemoryAlignment() const { return bufferAlignment(); }
NS::UInteger MTL::Argument::threadgroupMemoryDataSize() const { return bufferDataSize(); }
MTL::TextureType MTL::Argument::textureType() const { return textureTypeOf(this)->textureType(); }
MTL::DataType MTL::Argument::textureDataType() const { return textureTypeOf(this)->textureDataType(); }
bool MTL::Argument::isDepthTexture() const { return textureTypeOf(this)->isDepthTexture(); }

NS::String* Metalloid::typeName(const MTL::Binding* binding) {
  return with(binding, [](auto& self) {
    return autoreleased(makeString(metalloid::ir::withMetalNames(self.argument.typeName)));
  });
}

bool Metalloid::isReference(const MTL::Binding* binding) {
  return with(binding, [](auto& self) { return self.argument.isReference; });
}

bool Metalloid::isWritten(const MTL::Binding* binding) {
  return with(binding, [](auto& self) { return self.isWritten; });
}
