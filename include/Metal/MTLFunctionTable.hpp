// Pointers to the [[visible]] functions that a pipeline was linked with, and tables of them for kernels to call.
#pragma once

#include "MTLLibrary.hpp"
#include "MTLResource.hpp"

namespace MTL {

class METALLOID_API FunctionHandle : public NS::Referencing<FunctionHandle> { // @protocol
public:
  Device* device() const;
  NS::String* name() const;
  FunctionType functionType() const;
  ResourceID gpuResourceID() const; // what a function pointer in a buffer holds
};

class METALLOID_API VisibleFunctionTableDescriptor : public NS::Copying<VisibleFunctionTableDescriptor> {
public:
  static VisibleFunctionTableDescriptor* visibleFunctionTableDescriptor();
  static VisibleFunctionTableDescriptor* alloc();
  VisibleFunctionTableDescriptor* init();

  NS::UInteger functionCount() const;
  void setFunctionCount(NS::UInteger count);
};

class METALLOID_API VisibleFunctionTable : public NS::Referencing<VisibleFunctionTable, Resource> { // @protocol
public:
  ResourceID gpuResourceID() const; // what a visible_function_table in an argument buffer holds

  // @selector(setFunction:atIndex:) @nullable(function)
  void setFunction(const FunctionHandle* function, NS::UInteger index);
  // @selector(setFunctions:withRange:) @nullable(functions)
  void setFunctions(const FunctionHandle* const functions[], NS::Range indices);
};

} // namespace MTL
