#pragma once

#include "../Metal/Metal.hpp"

namespace MPS {

// True for every device.
METALLOID_API bool SupportsMTLDevice(const MTL::Device* device);

class METALLOID_API Kernel : public NS::Copying<Kernel> {
public:
  MTL::Device* device() const;
  NS::String* label() const;
  void setLabel(const NS::String* label);
};

} // namespace MPS
