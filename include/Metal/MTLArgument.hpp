// What a pipeline's reflection says about the kernel's arguments.
#pragma once

#include "MTLDataType.hpp"

namespace MTL {

// No kernel has a texture or a sampler.
enum BindingType : NS::Integer {
  BindingTypeBuffer = 0,
  BindingTypeThreadgroupMemory = 1,
  BindingTypeTexture = 2,
  BindingTypeSampler = 3
};
enum ArgumentType : NS::UInteger {
  ArgumentTypeBuffer = 0,
  ArgumentTypeThreadgroupMemory = 1,
  ArgumentTypeTexture = 2,
  ArgumentTypeSampler = 3
};

enum BindingAccess : NS::UInteger {
  BindingAccessReadOnly = 0,
  BindingAccessReadWrite = 1,
  BindingAccessWriteOnly = 2,
  ArgumentAccessReadOnly = 0,
  ArgumentAccessReadWrite = 1,
  ArgumentAccessWriteOnly = 2,
};

class ArrayType;
class PointerType;
class StructType;

// A method that returns a kind of type gives null where the type is of another kind.
class METALLOID_API Type : public NS::Referencing<Type> {
public:
  DataType dataType() const;
};

class METALLOID_API StructMember : public NS::Referencing<StructMember> {
public:
  NS::String* name() const;
  NS::UInteger offset() const;
  NS::UInteger argumentIndex() const;

  DataType dataType() const;
  StructType* structType();
  ArrayType* arrayType();
  PointerType* pointerType();
};

class METALLOID_API StructType : public NS::Referencing<StructType, Type> {
public:
  NS::Array* members() const; // of StructMember
  StructMember* memberByName(const NS::String* name);
};

class METALLOID_API ArrayType : public NS::Referencing<ArrayType, Type> {
public:
  NS::UInteger arrayLength() const;
  NS::UInteger stride() const;
  NS::UInteger argumentIndexStride() const;

  DataType elementType() const;
  StructType* elementStructType();
  ArrayType* elementArrayType();
  PointerType* elementPointerType();
};

class METALLOID_API PointerType : public NS::Referencing<PointerType, Type> {
public:
  BindingAccess access() const;
  NS::UInteger alignment() const;
  NS::UInteger dataSize() const;
  bool elementIsArgumentBuffer() const;

  DataType elementType() const;
  StructType* elementStructType();
  ArrayType* elementArrayType();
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
  StructType* bufferStructType() const;
  PointerType* bufferPointerType() const;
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
  StructType* bufferStructType() const;
  PointerType* bufferPointerType() const;
  NS::UInteger threadgroupMemoryAlignment() const;
  NS::UInteger threadgroupMemoryDataSize() const;
};

using AutoreleasedArgument = Argument*;

} // namespace MTL
