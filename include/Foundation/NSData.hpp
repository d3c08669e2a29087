#pragma once

#include "NSObject.hpp"

namespace NS {

class METALLOID_API Data : public Copying<Data> {
public:
  const void* bytes() const;
  void* mutableBytes() const;
  UInteger length() const;
};

} // namespace NS
