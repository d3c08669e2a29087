#include "metal/code/pipeline_descriptor.hpp"

#include "engine/records.hpp"

namespace metalloid::runtime {

PipelineSource::PipelineSource(const MTL::ComputePipelineDescriptor* descriptor) {
  if (!descriptor->computeFunction()) fail("newComputePipelineState: the function is null");
  static_cast<PipelineSettings&>(*this) = stateOf(descriptor);
  const auto& function = stateOf(computeFunction);
  if (!function.kernel) fail("'{}' is a visible function, and a pipeline needs a kernel", function.declaredName);
  linkage.libraries = dynamicLibrariesOf(stateOf(function.library), preloadedLibraries.get());
  // A descriptor starts with 1, which programs that recurse have never had to change.
  if (maxCallStackDepth > 1) linkage.callDepth = std::min<NS::UInteger>(maxCallStackDepth, INT32_MAX);

  const MTL::LinkedFunctions* linked = linkedFunctions.find();
  addFunctions(linked->functions(), true);
  addFunctions(linked->binaryFunctions(), true);
  if (const NS::Dictionary* groups = linked->groups())
    for (const auto& entry : stateOf(groups).entries) {
      if (!stateIf<NS::Array>(entry.value.get())) fail("a group of linked functions is not an array");
      addFunctions(static_cast<const NS::Array*>(entry.value.get()), true);
    }
  addFunctions(linked->privateFunctions(), false);
}

void PipelineSource::addFunctions(const NS::Array* functions, bool haveHandles) {
  for (auto* function : elementsOf<MTL::Function>(functions, "linked functions")) {
    if (function->kernel) continue;
    const uint64_t handle = function->pointerValue();
    const bool getsHandle =
        haveHandles && std::ranges::count(linkage.functions, handle, &passes::LinkedFunction::handle) == 0;
    const auto& library = stateOf(function->library);
    linkage.functions.push_back({library.code, function->declaredName, std::string(textOf(function->name.get())),
                                 function->constants, getsHandle ? handle : 0});
    if (haveHandles) callable.push_back(retained(handleOf(*function)));
    std::ranges::move(dynamicLibrariesOf(library, preloadedLibraries.get()), std::back_inserter(linkage.libraries));
  }
}

std::string PipelineSource::key() const { return engine::linkKey(stateOf(computeFunction).key(), linkage); }

} // namespace metalloid::runtime

using namespace metalloid::runtime;

METALLOID_ALLOC_AND_INIT(MTL::PipelineBufferDescriptor)
METALLOID_PROPERTY(MTL::PipelineBufferDescriptor, MTL::Mutability, mutability, setMutability)
METALLOID_PART_ARRAY(MTL::PipelineBufferDescriptorArray, MTL::PipelineBufferDescriptor)

METALLOID_ALLOC_AND_INIT(MTL::LinkedFunctions)
METALLOID_OBJECT_PROPERTY(MTL::LinkedFunctions, NS::Array, functions, setFunctions, copied)
METALLOID_OBJECT_PROPERTY(MTL::LinkedFunctions, NS::Array, binaryFunctions, setBinaryFunctions, copied)
METALLOID_OBJECT_PROPERTY(MTL::LinkedFunctions, NS::Dictionary, groups, setGroups, copied)
METALLOID_OBJECT_PROPERTY(MTL::LinkedFunctions, NS::Array, privateFunctions, setPrivateFunctions, copied)

MTL::LinkedFunctions* MTL::LinkedFunctions::linkedFunctions() { return alloc()->autorelease(); }

METALLOID_ALLOC_AND_INIT(MTL::ComputePipelineDescriptor)
METALLOID_OBJECT_PROPERTY(MTL::ComputePipelineDescriptor, NS::String, label, setLabel, copied)
METALLOID_OBJECT_PROPERTY(MTL::ComputePipelineDescriptor, MTL::Function, computeFunction, setComputeFunction, retained)
METALLOID_OBJECT_PROPERTY(MTL::ComputePipelineDescriptor, NS::Array, preloadedLibraries, setPreloadedLibraries, copied)
METALLOID_OBJECT_PROPERTY(MTL::ComputePipelineDescriptor, NS::Array, binaryArchives, setBinaryArchives, copied)
METALLOID_PROPERTY(MTL::ComputePipelineDescriptor, NS::UInteger, maxCallStackDepth, setMaxCallStackDepth)
METALLOID_PROPERTY(MTL::ComputePipelineDescriptor, NS::UInteger, maxTotalThreadsPerThreadgroup,
                   setMaxTotalThreadsPerThreadgroup)
METALLOID_PROPERTY(MTL::ComputePipelineDescriptor, MTL::Size, requiredThreadsPerThreadgroup,
                   setRequiredThreadsPerThreadgroup)
METALLOID_PROPERTY(MTL::ComputePipelineDescriptor, bool, threadGroupSizeIsMultipleOfThreadExecutionWidth,
                   setThreadGroupSizeIsMultipleOfThreadExecutionWidth)
METALLOID_PROPERTY(MTL::ComputePipelineDescriptor, bool, supportIndirectCommandBuffers,
                   setSupportIndirectCommandBuffers)
METALLOID_PROPERTY(MTL::ComputePipelineDescriptor, bool, supportAddingBinaryFunctions, setSupportAddingBinaryFunctions)
METALLOID_PROPERTY(MTL::ComputePipelineDescriptor, MTL::ShaderValidation, shaderValidation, setShaderValidation)
METALLOID_GETTER(MTL::ComputePipelineDescriptor, MTL::PipelineBufferDescriptorArray*, buffers, self.buffers.get())
METALLOID_GETTER(MTL::ComputePipelineDescriptor, MTL::LinkedFunctions*, linkedFunctions, self.linkedFunctions.find())

void MTL::ComputePipelineDescriptor::setLinkedFunctions(const LinkedFunctions* functions) {
  with(this, [&](auto& self) { self.linkedFunctions.set(functions); });
}

NS::Array* MTL::ComputePipelineDescriptor::insertLibraries() const { return preloadedLibraries(); }
void MTL::ComputePipelineDescriptor::setInsertLibraries(const NS::Array* libraries) {
  setPreloadedLibraries(libraries);
}

void MTL::ComputePipelineDescriptor::reset() {
  with(this, [](PipelineSettings& self) { self = {}; });
}
