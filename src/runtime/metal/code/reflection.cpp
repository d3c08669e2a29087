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

// A tensor's handle is always constant.
bool isReadOnly(const ir::Argument& argument) {
  return argument.dataType == MTL::DataTypeTensor ? argument.types.at(0).isReadOnly : argument.isReadOnly;
}

Ref<NS::Object> makeBinding(const ir::Argument& declared, passes::ArgumentUse use) {
  switch (bindingTypeOf(declared)) {
  case MTL::BindingTypeBuffer: return make<MTL::BufferBinding>(declared, use);
  case MTL::BindingTypeThreadgroupMemory: return make<MTL::ThreadgroupBinding>(declared, use);
  case MTL::BindingTypeTensor: return make<MTL::TensorBinding>(declared, use);
  default: return make<MTL::Binding>(declared, use);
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

} // namespace

Ref<MTL::ComputePipelineReflection> reflect(const passes::PreparedKernel& kernel) {
  auto reflection = make<MTL::ComputePipelineReflection>();
  auto& bindings = stateOf(stateOf(reflection).bindings).objects;
  auto& arguments = stateOf(stateOf(reflection).arguments).objects;
  for (size_t i = 0; i < kernel.arguments.size(); ++i) {
    bindings.emplace_back(makeBinding(kernel.arguments[i], kernel.uses[i]));
    arguments.emplace_back(make<MTL::Argument>(kernel.arguments[i], kernel.uses[i]));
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
METALLOID_GETTER(MTL::Binding, MTL::BindingAccess, access,
                 isReadOnly(self.argument) ? BindingAccessReadOnly : BindingAccessReadWrite)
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

NS::String* MTL::Argument::name() const { return asBinding(this)->name(); }
MTL::ArgumentType MTL::Argument::type() const { return ArgumentType(asBinding(this)->type()); }
MTL::BindingAccess MTL::Argument::access() const { return asBinding(this)->access(); }
NS::UInteger MTL::Argument::index() const { return asBinding(this)->index(); }
bool MTL::Argument::isActive() const { return asBinding(this)->isUsed(); }
bool MTL::Argument::active() const { return isActive(); }
NS::UInteger MTL::Argument::arrayLength() const {
  return with(asBinding(this), [](auto&) { return 1; });
}
NS::UInteger MTL::Argument::bufferAlignment() const { return field(this, &Declared::alignment); }
NS::UInteger MTL::Argument::bufferDataSize() const { return field(this, &Declared::dataSize); }
MTL::DataType MTL::Argument::bufferDataType() const { return DataType(field(this, &Declared::dataType)); }
MTL::StructType* MTL::Argument::bufferStructType() const { return structTypeOf(this); }
MTL::PointerType* MTL::Argument::bufferPointerType() const { return pointerTypeOf(this); }
NS::UInteger MTL::Argument::threadgroupMemoryAlignment() const { return bufferAlignment(); }
NS::UInteger MTL::Argument::threadgroupMemoryDataSize() const { return bufferDataSize(); }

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
