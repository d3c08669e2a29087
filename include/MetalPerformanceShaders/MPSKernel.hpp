#pragma once

#include "../Metal/Metal.hpp"

namespace MPS {

// True for every device.
METALLOID_API bool SupportsMTLDevice(const MTL::Device* device);

// None changes a result: operands are always checked, and sums keep their precision.
using KernelOptions = NS::UInteger;
enum : KernelOptions {
  KernelOptionsNone = 0,
  KernelOptionsSkipAPIValidation = 1,
  KernelOptionsAllowReducedPrecision = 2,
  KernelOptionsDisableInternalTiling = 4,
  KernelOptionsInsertDebugGroups = 8,
  KernelOptionsVerbose = 16,
};

class METALLOID_API Kernel : public NS::Copying<Kernel> {
public:
  // These two are for a subclass in Objective-C.
  static Kernel* alloc();
  // @selector(initWithDevice:)
  Kernel* init(MTL::Device* device);

  MTL::Device* device() const;
  NS::String* label() const;
  void setLabel(const NS::String* label);
  KernelOptions options() const;
  void setOptions(KernelOptions options);
};

} // namespace MPS
