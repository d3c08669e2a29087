#pragma once

#include "MTLTypes.hpp"

namespace MTL {

using PipelineOption = NS::UInteger;
enum : PipelineOption {
  PipelineOptionNone = 0,
  PipelineOptionArgumentInfo = 1,
  PipelineOptionBindingInfo = 1,
  PipelineOptionBufferTypeInfo = 2,
  PipelineOptionFailOnBinaryArchiveMiss = 4,
};

// The checker passes over a pipeline for which it is disabled.
enum ShaderValidation : NS::Integer {
  ShaderValidationDefault = 0,
  ShaderValidationEnabled = 1,
  ShaderValidationDisabled = 2,
};

enum Mutability : NS::UInteger { MutabilityDefault = 0, MutabilityMutable = 1, MutabilityImmutable = 2 };

// A promise that changes no code: each dispatch finds out for itself which of its buffers stay as they are.
class METALLOID_API PipelineBufferDescriptor : public NS::Copying<PipelineBufferDescriptor> {
public:
  static PipelineBufferDescriptor* alloc();
  PipelineBufferDescriptor* init();

  Mutability mutability() const;
  void setMutability(Mutability mutability);
};

class METALLOID_API PipelineBufferDescriptorArray : public NS::Referencing<PipelineBufferDescriptorArray> {
public:
  static PipelineBufferDescriptorArray* alloc();
  PipelineBufferDescriptorArray* init();

  // @selector(objectAtIndexedSubscript:)
  PipelineBufferDescriptor* object(NS::UInteger index);
  // @selector(setObject:atIndexedSubscript:) @nullable(buffer)
  void setObject(const PipelineBufferDescriptor* buffer, NS::UInteger index);
};

// The [[visible]] functions that a kernel may call, from any library. All but the private ones have handles.
class METALLOID_API LinkedFunctions : public NS::Copying<LinkedFunctions> {
public:
  static LinkedFunctions* linkedFunctions();
  static LinkedFunctions* alloc();
  LinkedFunctions* init();

  NS::Array* functions() const; // @of(Function)
  void setFunctions(const NS::Array* functions);
  NS::Array* binaryFunctions() const; // @of(Function)
  void setBinaryFunctions(const NS::Array* functions);
  NS::Dictionary* groups() const; // @of(NS::String, NS::Array)
  void setGroups(const NS::Dictionary* groups);
  NS::Array* privateFunctions() const; // @of(Function)
  void setPrivateFunctions(const NS::Array* functions);
};

class METALLOID_API ComputePipelineDescriptor : public NS::Copying<ComputePipelineDescriptor> {
public:
  static ComputePipelineDescriptor* alloc();
  ComputePipelineDescriptor* init();
  void reset();

  NS::String* label() const;
  void setLabel(const NS::String* label);
  Function* computeFunction() const;
  void setComputeFunction(const Function* function);
  LinkedFunctions* linkedFunctions() const;
  void setLinkedFunctions(const LinkedFunctions* functions);
  NS::Array* preloadedLibraries() const; // @of(DynamicLibrary)
  void setPreloadedLibraries(const NS::Array* libraries);
  NS::Array* insertLibraries() const; // @of(DynamicLibrary)
  void setInsertLibraries(const NS::Array* libraries);
  NS::Array* binaryArchives() const; // @of(BinaryArchive)
  void setBinaryArchives(const NS::Array* archives);
  PipelineBufferDescriptorArray* buffers() const;

  // Recursion may go 64 calls deep in any case, if so many fit.
  NS::UInteger maxCallStackDepth() const;
  void setMaxCallStackDepth(NS::UInteger depth);
  bool supportIndirectCommandBuffers() const;
  void setSupportIndirectCommandBuffers(bool supports);
  bool supportAddingBinaryFunctions() const;
  void setSupportAddingBinaryFunctions(bool supports);
  ShaderValidation shaderValidation() const;
  void setShaderValidation(ShaderValidation validation);

  NS::UInteger maxTotalThreadsPerThreadgroup() const;
  void setMaxTotalThreadsPerThreadgroup(NS::UInteger count);
  bool threadGroupSizeIsMultipleOfThreadExecutionWidth() const;
  void setThreadGroupSizeIsMultipleOfThreadExecutionWidth(bool isMultiple);
  Size requiredThreadsPerThreadgroup() const; // all 0 if any size will do
  void setRequiredThreadsPerThreadgroup(Size size);
};

class METALLOID_API ComputePipelineReflection : public NS::Referencing<ComputePipelineReflection> { // @interface
public:
  NS::Array* bindings() const;  // @of(Binding)
  NS::Array* arguments() const; // @of(Argument)
};

using AutoreleasedComputePipelineReflection = ComputePipelineReflection*;

class METALLOID_API ComputePipelineState : public NS::Referencing<ComputePipelineState> { // @protocol
public:
  Device* device() const;
  NS::String* label() const;

  NS::UInteger maxTotalThreadsPerThreadgroup() const;
  NS::UInteger threadExecutionWidth() const;
  NS::UInteger staticThreadgroupMemoryLength() const;
  ComputePipelineReflection* reflection() const; // @nullable
  Size requiredThreadsPerThreadgroup() const;
  bool supportIndirectCommandBuffers() const;
  ShaderValidation shaderValidation() const;
  ResourceID gpuResourceID() const;

  // Null unless the pipeline was linked with the function.
  // @selector(functionHandleWithFunction:) @nullable
  FunctionHandle* functionHandle(const Function* function);
  // @selector(functionHandleWithName:) @nullable
  FunctionHandle* functionHandle(const NS::String* name);
  // @selector(newVisibleFunctionTableWithDescriptor:)
  VisibleFunctionTable* newVisibleFunctionTable(const VisibleFunctionTableDescriptor* descriptor);
  // @selector(newComputePipelineStateWithAdditionalBinaryFunctions:error:) @of(Function)
  ComputePipelineState* newComputePipelineState(const NS::Array* functions, NS::Error** error);
};

} // namespace MTL
