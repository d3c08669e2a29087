// What a pipeline's reflection says about the kernel's arguments.
#pragma once

#include "MTLDataType.hpp"
#include "MTLTensor.hpp"
#include "MTLTexture.hpp"

namespace MTL {

enum BindingType : NS::Integer {
  BindingTypeBuffer = 0,
  BindingTypeThreadgroupMemory = 1,
  BindingTypeTexture = 2,
  BindingTypeSampler = 3,
  BindingTypeVisibleFunctionTable = 24,
  BindingTypeTensor = 37,
};
enum ArgumentType : NS::UInteger {
  ArgumentTypeBuffer = 0,
  ArgumentTypeThreadgroupMemory = 1,
  ArgumentTypeTexture = 2,
  ArgumentTypeSampler = 3,
  ArgumentTypeVisibleFunctionTable = 24,
};

enum BindingAccess : NS::UInteger {
  BindingAccessReadOnly = 0,
  BindingAccessReadWrite = 1,
  BindingAccessWriteOnly = 2,
  ArgumentAccessReadOnly = 0,
  ArgumentAccessReadWrite = 1,
  ArgumentAccessWriteOnly = 2,
};

using ArgumentAccess = BindingAccess;

class ArrayType;
class PointerType;
class StructType;
class TensorReferenceType;
class TextureReferenceType;

// A method that returns a kind of type gives null where the type is of another kind.
class METALLOID_API Type : public NS::Referencing<Type> { // @interface
public:
  DataType dataType() const;
};

class METALLOID_API StructMember : public NS::Referencing<StructMember> { // @interface
public:
  NS::String* name() const;
  NS::UInteger offset() const;
  NS::UInteger argumentIndex() const;

  DataType dataType() const;
  StructType* structType();                     // @nullable
  ArrayType* arrayType();                       // @nullable
  PointerType* pointerType();                   // @nullable
  TensorReferenceType* tensorReferenceType();   // @nullable
  TextureReferenceType* textureReferenceType(); // @nullable
};

class METALLOID_API StructType : public NS::Referencing<StructType, Type> { // @interface
public:
  NS::Array* members() const; // @of(StructMember)
  // @selector(memberByName:) @nullable
  StructMember* memberByName(const NS::String* name);
};

class METALLOID_API ArrayType : public NS::Referencing<ArrayType, Type> { // @interface
public:
  NS::UInteger arrayLength() const;
  NS::UInteger stride() const;
  NS::UInteger argumentIndexStride() const;

  DataType elementType() const;
  StructType* elementStructType();                     // @nullable
  ArrayType* elementArrayType();                       // @nullable
  PointerType* elementPointerType();                   // @nullable
  TensorReferenceType* elementTensorReferenceType();   // @nullable
  TextureReferenceType* elementTextureReferenceType(); // @nullable
};

class METALLOID_API PointerType : public NS::Referencing<PointerType, Type> { // @interface
public:
  BindingAccess access() const;
  NS::UInteger alignment() const;
  NS::UInteger dataSize() const;
  bool elementIsArgumentBuffer() const;

  DataType elementType() const;
  StructType* elementStructType(); // @nullable
  ArrayType* elementArrayType();   // @nullable
};

class METALLOID_API TensorReferenceType : public NS::Referencing<TensorReferenceType, Type> { // @interface
public:
  BindingAccess access() const;
  TensorDataType tensorDataType() const;
  DataType indexType() const;
  TensorExtents* dimensions() const; // -1 for each dynamic one
};

class METALLOID_API TextureReferenceType : public NS::Referencing<TextureReferenceType, Type> { // @interface
public:
  BindingAccess access() const;
  TextureType textureType() const;
  DataType textureDataType() const; // of a component
  bool isDepthTexture() const;
};

class METALLOID_API Binding : public NS::Referencing<Binding> { // @protocol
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

class METALLOID_API BufferBinding : public NS::Referencing<BufferBinding, Binding> { // @protocol
public:
  NS::UInteger bufferAlignment() const;
  NS::UInteger bufferDataSize() const;
  DataType bufferDataType() const;
  StructType* bufferStructType() const;   // @nullable
  PointerType* bufferPointerType() const; // @nullable
};

class METALLOID_API ThreadgroupBinding : public NS::Referencing<ThreadgroupBinding, Binding> { // @protocol
public:
  NS::UInteger threadgroupMemoryAlignment() const;
  NS::UInteger threadgroupMemoryDataSize() const;
};

class METALLOID_API TensorBinding : public NS::Referencing<TensorBinding, Binding> { // @protocol
public:
  TensorDataType tensorDataType() const;
  DataType indexType() const;
  TensorExtents* dimensions() const; // -1 for each dynamic one
};

class METALLOID_API TextureBinding : public NS::Referencing<TextureBinding, Binding> { // @protocol
public:
  TextureType textureType() const;
  DataType textureDataType() const; // of a component
  bool isDepthTexture() const;
  bool depthTexture() const;
  NS::UInteger arrayLength() const;
};

// The older form of a binding.
class METALLOID_API Argument : public NS::Referencing<Argument> { // @interface
public:
  NS::String* name() const;
  ArgumentType type() const;
  BindingAccess access() const;
  NS::UInteger index() const;
  bool isActive() const;
  bool active() const;
  NS::UInteger arrayLength() const;

  NS::UInteger bufferAlignment() const;
  NS::UInteger bufferDataSize() const;
  DataType bufferDataType() const;
  StructType* bufferStructType() const;   // @nullable
  PointerType* bufferPointerType() const; // @nullable
  NS::UInteger threadgroupMemoryAlignment() const;
  NS::UInteger threadgroupMemoryDataSize() const;
  TextureType textureType() const;
  DataType textureDataType() const; // of a component
  bool isDepthTexture() const;
};

using AutoreleasedArgument = Argument*;

} // namespace MTL
