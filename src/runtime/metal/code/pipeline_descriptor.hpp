#pragma once

#include "metal/code/library.hpp"
#include "metal/descriptor_parts.hpp"
#include "passes/prepare/link.hpp"

namespace metalloid::runtime {

template <> struct State<MTL::PipelineBufferDescriptor> : Copyable<MTL::PipelineBufferDescriptor> {
  MTL::Mutability mutability = MTL::MutabilityDefault;
};

template <>
struct State<MTL::PipelineBufferDescriptorArray> : PartArray<MTL::PipelineBufferDescriptor, ir::lastArgumentIndex + 1> {
};

template <> struct State<MTL::LinkedFunctions> : Copyable<MTL::LinkedFunctions> {
  Ref<NS::Array> functions, binaryFunctions, privateFunctions;
  Ref<NS::Dictionary> groups;
};

struct PipelineSettings {
  Ref<NS::String> label;
  Ref<MTL::Function> computeFunction;
  Part<MTL::LinkedFunctions> linkedFunctions;
  Ref<NS::Array> preloadedLibraries, binaryArchives;
  Part<MTL::PipelineBufferDescriptorArray> buffers;
  NS::UInteger maxCallStackDepth = 1, maxTotalThreadsPerThreadgroup = 0;
  MTL::Size requiredThreadsPerThreadgroup{0, 0, 0};
  bool threadGroupSizeIsMultipleOfThreadExecutionWidth = false;
  bool supportIndirectCommandBuffers = false, supportAddingBinaryFunctions = false;
  MTL::ShaderValidation shaderValidation = MTL::ShaderValidationDefault;
};

template <>
struct State<MTL::ComputePipelineDescriptor> : Copyable<MTL::ComputePipelineDescriptor>, PipelineSettings {};

// What a descriptor asks for, with all the code that it names.
struct PipelineSource : PipelineSettings {
  // Throws an Error if it has no kernel, or if a dynamic library is missing.
  explicit PipelineSource(const MTL::ComputePipelineDescriptor* descriptor);

  // Links these visible functions too. The array may be null.
  void addFunctions(const NS::Array* functions, bool haveHandles);

  // Differs between any two that compile to different code.
  std::string key() const;

  passes::Linkage linkage;
  std::vector<Ref<MTL::Function>> callable; // the functions that have handles
};

} // namespace metalloid::runtime
