// Argument buffers, which hold pointers to other buffers, textures and samplers.
#pragma once

#include "MTLArgument.hpp"

namespace MTL {

class METALLOID_API ArgumentDescriptor : public NS::Copying<ArgumentDescriptor> {
public:
  static ArgumentDescriptor* argumentDescriptor();
  static ArgumentDescriptor* alloc();
  ArgumentDescriptor* init();

  // A scalar, a vector, a matrix, a pointer, a texture, a sampler or a function table.
  DataType dataType() const;
  void setDataType(DataType type);
  NS::UInteger index() const;
  void setIndex(NS::UInteger index);
  NS::UInteger arrayLength() const; // 0 unless it is an array
  void setArrayLength(NS::UInteger length);
  BindingAccess access() const;
  void setAccess(BindingAccess access);
  TextureType textureType() const;
  void setTextureType(TextureType type);
  NS::UInteger constantBlockAlignment() const;
  void setConstantBlockAlignment(NS::UInteger alignment);
};

// Writes a structure's members, which it finds by their ids. Misuse is reported on standard error, and writes nothing.
class METALLOID_API ArgumentEncoder : public NS::Referencing<ArgumentEncoder> { // @protocol
public:
  Device* device() const;
  NS::String* label() const;
  void setLabel(const NS::String* label);

  NS::UInteger encodedLength() const;
  NS::UInteger alignment() const;

  // @selector(setArgumentBuffer:offset:) @nullable(argumentBuffer)
  void setArgumentBuffer(const Buffer* argumentBuffer, NS::UInteger offset);
  // @selector(setArgumentBuffer:startOffset:arrayElement:) @nullable(argumentBuffer)
  void setArgumentBuffer(const Buffer* argumentBuffer, NS::UInteger startOffset, NS::UInteger arrayElement);

  // These neither retain a resource nor declare it to a command encoder.
  // @selector(setBuffer:offset:atIndex:) @nullable(buffer)
  void setBuffer(const Buffer* buffer, NS::UInteger offset, NS::UInteger index);
  // @selector(setBuffers:offsets:withRange:) @nullable(buffers)
  void setBuffers(const Buffer* const buffers[], const NS::UInteger offsets[], NS::Range indices);
  // @selector(setTexture:atIndex:) @nullable(texture)
  void setTexture(const Texture* texture, NS::UInteger index);
  // @selector(setTextures:withRange:) @nullable(textures)
  void setTextures(const Texture* const textures[], NS::Range indices);
  // @selector(setSamplerState:atIndex:) @nullable(sampler)
  void setSamplerState(const SamplerState* sampler, NS::UInteger index);
  // @selector(setSamplerStates:withRange:) @nullable(samplers)
  void setSamplerStates(const SamplerState* const samplers[], NS::Range indices);
  // @selector(setVisibleFunctionTable:atIndex:) @nullable(table)
  void setVisibleFunctionTable(const VisibleFunctionTable* table, NS::UInteger index);
  // @selector(setVisibleFunctionTables:withRange:) @nullable(tables)
  void setVisibleFunctionTables(const VisibleFunctionTable* const tables[], NS::Range indices);
  // @selector(constantDataAtIndex:)
  void* constantData(NS::UInteger index);

  // For the structure that the pointer with this id points to.
  // @selector(newArgumentEncoderForBufferAtIndex:)
  ArgumentEncoder* newArgumentEncoder(NS::UInteger index);
};

} // namespace MTL
