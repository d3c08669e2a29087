// What a pipeline's reflection says about the kernel's arguments.
#pragma once

#include "MTLDataType.hpp"

namespace MTL {

enum BindingType : NS::Integer { BindingTypeBuffer = 0, BindingTypeThreadgroupMemory = 1 };
enum ArgumentType : NS::UInteger { ArgumentTypeBuffer = 0, ArgumentTypeThreadgroupMemory = 1 };

enum BindingAccess : NS::UInteger {
  BindingAccessReadOnly = 0,
  BindingAccessReadWrite = 1,
  BindingAccessWriteOnly = 2,
  ArgumentAccessReadOnly = 0,
  ArgumentAccessReadWrite = 1,
  ArgumentAccessWriteOnly = 2,
};

class METALLOID_API Binding : public NS::Referencing<Binding> {
public:
  NS::String* name() const;
  BindingType type() const;
  BindingAccess access() const;
  NS::UInteger index() const;
  bool isUsed() const;
  bool used() const;
  bool isArgument() const;
  bool argument() const;
};

class METALLOID_API BufferBinding : public NS::Referencing<BufferBinding, Binding> {
public:
  NS::UInteger bufferAlignment() const;
  NS::UInteger bufferDataSize() const;
  DataType bufferDataType() const;
};

class METALLOID_API ThreadgroupBinding : public NS::Referencing<ThreadgroupBinding, Binding> {
public:
  NS::UInteger threadgroupMemoryAlignment() const;
  NS::UInteger threadgroupMemoryDataSize() const;
};

// The older form of a binding.
class METALLOID_API Argument : public NS::Referencing<Argument> {
public:
  NS::String* name() const;
  ArgumentType type() const;
  BindingAccess access() const;
  NS::UInteger index() const;
  bool isActive() const;
  bool active() const;

  NS::UInteger bufferAlignment() const;
  NS::UInteger bufferDataSize() const;
  DataType bufferDataType() const;
  NS::UInteger threadgroupMemoryAlignment() const;
  NS::UInteger threadgroupMemoryDataSize() const;
};

} // namespace MTL
