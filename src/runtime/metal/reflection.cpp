#include "metal/pipeline.hpp"

#include <Metalloid/Metalloid.hpp>

namespace metalloid::runtime {

// One object serves as a binding of either kind, and as an argument.
template <> struct State<MTL::Binding> : Object {
  State(const ir::Argument& declared, passes::ArgumentUse use)
      : argument(declared), name(makeString(declared.name)), isUsed(use.read || use.written), isWritten(use.written) {}

  bool isThreadgroup() const { return argument.kind == ir::ArgumentKind::Threadgroup; }

  const ir::Argument argument;
  const Ref<NS::String> name;
  const bool isUsed, isWritten;
};

template <> struct State<MTL::ComputePipelineReflection> : Object {
  Ref<NS::Array> bindings = make<NS::Array>();
};

Ref<MTL::ComputePipelineReflection> reflect(const passes::PreparedKernel& kernel) {
  auto reflection = make<MTL::ComputePipelineReflection>();
  for (size_t i = 0; i < kernel.arguments.size(); ++i)
    stateOf(stateOf(reflection).bindings).objects.emplace_back(make<MTL::Binding>(kernel.arguments[i], kernel.uses[i]));
  return reflection;
}

namespace {

const MTL::Binding* asBinding(const NS::Object* object) { return static_cast<const MTL::Binding*>(object); }

uint32_t field(const NS::Object* binding, uint32_t ir::Argument::* which) {
  return with(asBinding(binding), [&](auto& self) { return self.argument.*which; });
}

} // namespace
} // namespace metalloid::runtime

using namespace metalloid::runtime;
using Declared = metalloid::ir::Argument;

METALLOID_GETTER(MTL::ComputePipelineReflection, NS::Array*, bindings, self.bindings.get())
METALLOID_GETTER(MTL::ComputePipelineReflection, NS::Array*, arguments, self.bindings.get())

METALLOID_GETTER(MTL::Binding, NS::String*, name, self.name.get())
METALLOID_GETTER(MTL::Binding, MTL::BindingType, type,
                 self.isThreadgroup() ? BindingTypeThreadgroupMemory : BindingTypeBuffer)
METALLOID_GETTER(MTL::Binding, MTL::BindingAccess, access,
                 self.argument.isReadOnly ? BindingAccessReadOnly : BindingAccessReadWrite)
METALLOID_GETTER(MTL::Binding, NS::UInteger, index, self.argument.index)
METALLOID_GETTER(MTL::Binding, bool, isUsed, self.isUsed)
METALLOID_GETTER(MTL::Binding, bool, isArgument, true)

bool MTL::Binding::used() const { return isUsed(); }
bool MTL::Binding::argument() const { return isArgument(); }

NS::UInteger MTL::BufferBinding::bufferAlignment() const { return field(this, &Declared::alignment); }
NS::UInteger MTL::BufferBinding::bufferDataSize() const { return field(this, &Declared::dataSize); }
MTL::DataType MTL::BufferBinding::bufferDataType() const { return DataType(field(this, &Declared::dataType)); }
NS::UInteger MTL::ThreadgroupBinding::threadgroupMemoryAlignment() const { return field(this, &Declared::alignment); }
NS::UInteger MTL::ThreadgroupBinding::threadgroupMemoryDataSize() const { return field(this, &Declared::dataSize); }

NS::String* MTL::Argument::name() const { return asBinding(this)->name(); }
MTL::ArgumentType MTL::Argument::type() const { return ArgumentType(asBinding(this)->type()); }
MTL::BindingAccess MTL::Argument::access() const { return asBinding(this)->access(); }
NS::UInteger MTL::Argument::index() const { return asBinding(this)->index(); }
bool MTL::Argument::isActive() const { return asBinding(this)->isUsed(); }
bool MTL::Argument::active() const { return isActive(); }
NS::UInteger MTL::Argument::bufferAlignment() const { return field(this, &Declared::alignment); }
NS::UInteger MTL::Argument::bufferDataSize() const { return field(this, &Declared::dataSize); }
MTL::DataType MTL::Argument::bufferDataType() const { return DataType(field(this, &Declared::dataType)); }
NS::UInteger MTL::Argument::threadgroupMemoryAlignment() const { return bufferAlignment(); }
NS::UInteger MTL::Argument::threadgroupMemoryDataSize() const { return bufferDataSize(); }

NS::String* Metalloid::typeName(const MTL::Binding* binding) {
  return with(binding, [](auto& self) { return autoreleased(makeString(self.argument.typeName)); });
}

bool Metalloid::isReference(const MTL::Binding* binding) {
  return with(binding, [](auto& self) { return self.argument.isReference; });
}

bool Metalloid::isWritten(const MTL::Binding* binding) {
  return with(binding, [](auto& self) { return self.isWritten; });
}
