#pragma once

#include "MTLTypes.hpp"

namespace MTL {

using PipelineOption = NS::UInteger;
enum : PipelineOption {
  PipelineOptionNone = 0,
  PipelineOptionArgumentInfo = 1,
  PipelineOptionBindingInfo = 1,
  PipelineOptionBufferTypeInfo = 2,
};

// A kernel calls only the functions of its own library, so these lists do not change a pipeline.
class METALLOID_API LinkedFunctions : public NS::Copying<LinkedFunctions> {
public:
  static LinkedFunctions* linkedFunctions();
  static LinkedFunctions* alloc();
  LinkedFunctions* init();

  NS::Array* functions() const; // @of(Function)
  void setFunctions(const NS::Array* functions);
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

  NS::UInteger maxTotalThreadsPerThreadgroup() const;
  void setMaxTotalThreadsPerThreadgroup(NS::UInteger count);
  bool threadGroupSizeIsMultipleOfThreadExecutionWidth() const;
  void setThreadGroupSizeIsMultipleOfThreadExecutionWidth(bool isMultiple);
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
};

} // namespace MTL
