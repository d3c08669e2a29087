#include "metal/code/function_table.hpp"

#include "metal/code/pipeline.hpp"

namespace metalloid::runtime {

template <> struct State<MTL::FunctionHandle> : Object {
  explicit State(const MTL::Function* target) : function(retained(target)), value(stateOf(target).pointerValue()) {}

  const Ref<MTL::Function> function;
  const uint64_t value;
};

template <> struct State<MTL::VisibleFunctionTableDescriptor> : Copyable<MTL::VisibleFunctionTableDescriptor> {
  NS::UInteger functionCount = 0;
};

namespace {

std::span<uint64_t> wordsOf(State<MTL::VisibleFunctionTable>& table) {
  return {reinterpret_cast<uint64_t*>(table.memory.contents()), table.length() / sizeof(uint64_t)};
}

template <class Matches>
MTL::FunctionHandle* findHandle(const PipelineSource& source, const NS::String* name, Matches matches) {
  const auto found = std::ranges::find_if(source.callable, matches);
  if (found == source.callable.end())
    fail("'{}' is not among the pipeline's linked functions, or is a private one", textOf(name));
  return autoreleased(make<MTL::FunctionHandle>(found->get()));
}

} // namespace
} // namespace metalloid::runtime

using namespace metalloid;
using namespace metalloid::runtime;

MTL::FunctionHandle* MTL::ComputePipelineState::functionHandle(const Function* function) {
  return with(this, [&](auto& self) {
    const uint64_t handle = required(function, "function").pointerValue();
    return findHandle(self.source, function->name(),
                      [&](const auto& each) { return stateOf(each).pointerValue() == handle; });
  });
}

MTL::FunctionHandle* MTL::ComputePipelineState::functionHandle(const NS::String* name) {
  return with(this, [&](auto& self) {
    return findHandle(self.source, name, [&](const auto& each) { return textOf(each->name()) == textOf(name); });
  });
}

MTL::FunctionHandle* MTL::Device::functionHandle(const Function* function) {
  return with(this, [&](auto&) {
    if (required(function, "function").kernel) fail("'{}' is a kernel, which has no handle", textOf(function->name()));
    return autoreleased(make<FunctionHandle>(function));
  });
}

METALLOID_GETTER(MTL::FunctionHandle, MTL::Device*, device, self.function->device())
METALLOID_GETTER(MTL::FunctionHandle, NS::String*, name, self.function->name())
METALLOID_GETTER(MTL::FunctionHandle, MTL::FunctionType, functionType, self.function->functionType())
METALLOID_GETTER(MTL::FunctionHandle, MTL::ResourceID, gpuResourceID, {self.value})

METALLOID_ALLOC_AND_INIT(MTL::VisibleFunctionTableDescriptor)
METALLOID_PROPERTY(MTL::VisibleFunctionTableDescriptor, NS::UInteger, functionCount, setFunctionCount)

MTL::VisibleFunctionTableDescriptor* MTL::VisibleFunctionTableDescriptor::visibleFunctionTableDescriptor() {
  return alloc()->autorelease();
}

MTL::VisibleFunctionTable*
MTL::ComputePipelineState::newVisibleFunctionTable(const VisibleFunctionTableDescriptor* descriptor) {
  return with(this, [&](auto& self) {
    const uint64_t count = required(descriptor, "descriptor").functionCount, length = (count + 1) * sizeof(uint64_t);
    if (count > UINT32_MAX) fail("the table has {} functions, and the limit is {}", count, UINT32_MAX);
    auto table = resourceOver<VisibleFunctionTable>(self.device, self.engine().allocate(length, nullptr), length,
                                                    ResourceStorageModeShared);
    wordsOf(stateOf(table)).front() = count;
    return owned(std::move(table));
  });
}

MTL::ResourceID MTL::VisibleFunctionTable::gpuResourceID() const { return {asBuffer(this)->gpuAddress()}; }

void MTL::VisibleFunctionTable::setFunction(const FunctionHandle* function, NS::UInteger index) {
  with(this, [&](auto& self) {
    const std::span<uint64_t> entries = wordsOf(self).subspan(1);
    entries[checkedPlace(index, entries.size())] = function->gpuResourceID()._impl;
  });
}

void MTL::VisibleFunctionTable::setFunctions(const FunctionHandle* const functions[], NS::Range indices) {
  for (const FunctionHandle* function : listed(functions, indices.length)) setFunction(function, indices.location++);
}
