// Row-major matrices and vectors in buffers. Their layouts are checked when a product is encoded.
#pragma once

#include "../Metal/Metal.hpp"

namespace MPS {

// The low 16 bits are the width. Apple has no type for doubles. Products take the four types of floats alone.
enum DataType : std::uint32_t {
  DataTypeInvalid = 0,
  DataTypeFloatBit = 0x10000000,
  DataTypeAlternateEncodingBit = 0x80000000,
  DataTypeFloat16 = DataTypeFloatBit | 16,
  DataTypeFloat32 = DataTypeFloatBit | 32,
  DataTypeFloat64 = DataTypeFloatBit | 64,
  DataTypeBFloat16 = DataTypeAlternateEncodingBit | DataTypeFloat16,
  DataTypeSignedBit = 0x20000000,
  DataTypeInt8 = DataTypeSignedBit | 8,
  DataTypeInt16 = DataTypeSignedBit | 16,
  DataTypeInt32 = DataTypeSignedBit | 32,
  DataTypeInt64 = DataTypeSignedBit | 64,
  DataTypeUInt8 = 8,
  DataTypeUInt16 = 16,
  DataTypeUInt32 = 32,
  DataTypeUInt64 = 64,
  DataTypeBool = DataTypeAlternateEncodingBit | 8,
};

constexpr std::size_t SizeofMPSDataType(DataType type) { return (type & 0xFFFF) / 8; }

class METALLOID_API MatrixDescriptor : public NS::Copying<MatrixDescriptor> {
public:
  // @selector(matrixDescriptorWithRows:columns:rowBytes:dataType:)
  static MatrixDescriptor* matrixDescriptor(NS::UInteger rows, NS::UInteger columns, NS::UInteger rowBytes,
                                            DataType dataType);
  // @selector(matrixDescriptorWithRows:columns:matrices:rowBytes:matrixBytes:dataType:)
  static MatrixDescriptor* matrixDescriptor(NS::UInteger rows, NS::UInteger columns, NS::UInteger matrices,
                                            NS::UInteger rowBytes, NS::UInteger matrixBytes, DataType dataType);

  // The stride at which products are fastest. Any multiple of the element's size that holds a row works.
  // @selector(rowBytesForColumns:dataType:)
  static std::size_t rowBytesForColumns(NS::UInteger columns, DataType dataType);

  // The older names of two of the above.
  // @selector(matrixDescriptorWithDimensions:columns:rowBytes:dataType:)
  static MatrixDescriptor* matrixDescriptorWithDimensions(NS::UInteger rows, NS::UInteger columns,
                                                          NS::UInteger rowBytes, DataType dataType);
  // @selector(rowBytesFromColumns:dataType:)
  static std::size_t rowBytesFromColumns(NS::UInteger columns, DataType dataType);

  NS::UInteger rows() const;
  void setRows(NS::UInteger rows);
  NS::UInteger columns() const;
  void setColumns(NS::UInteger columns);
  NS::UInteger rowBytes() const;
  void setRowBytes(NS::UInteger rowBytes);
  DataType dataType() const;
  void setDataType(DataType dataType);
  NS::UInteger matrices() const;
  NS::UInteger matrixBytes() const;
};

class METALLOID_API Matrix : public NS::Referencing<Matrix> {
public:
  static Matrix* alloc();
  // @selector(initWithBuffer:descriptor:)
  Matrix* init(const MTL::Buffer* buffer, const MatrixDescriptor* descriptor);
  // @selector(initWithBuffer:offset:descriptor:)
  Matrix* init(const MTL::Buffer* buffer, NS::UInteger offset, const MatrixDescriptor* descriptor);
  // In a new shared buffer of zeros. Null if there is no room.
  // @selector(initWithDevice:descriptor:)
  Matrix* init(MTL::Device* device, const MatrixDescriptor* descriptor);

  MTL::Device* device() const;
  MTL::Buffer* data() const;
  NS::UInteger offset() const;
  NS::UInteger rows() const;
  NS::UInteger columns() const;
  NS::UInteger matrices() const;
  NS::UInteger rowBytes() const;
  NS::UInteger matrixBytes() const;
  DataType dataType() const;
  NS::UInteger resourceSize() const;
  void synchronizeOnCommandBuffer(MTL::CommandBuffer* commandBuffer);
};

// In a private buffer of its own, which lasts as long as the object, whatever the read count.
class METALLOID_API TemporaryMatrix : public NS::Referencing<TemporaryMatrix, Matrix> {
public:
  // @selector(temporaryMatrixWithCommandBuffer:matrixDescriptor:)
  static TemporaryMatrix* temporaryMatrix(MTL::CommandBuffer* commandBuffer, const MatrixDescriptor* descriptor);

  NS::UInteger readCount() const;
  void setReadCount(NS::UInteger count);
};

class METALLOID_API VectorDescriptor : public NS::Copying<VectorDescriptor> {
public:
  // @selector(vectorDescriptorWithLength:dataType:)
  static VectorDescriptor* vectorDescriptor(NS::UInteger length, DataType dataType);
  // @selector(vectorDescriptorWithLength:vectors:vectorBytes:dataType:)
  static VectorDescriptor* vectorDescriptor(NS::UInteger length, NS::UInteger vectors, NS::UInteger vectorBytes,
                                            DataType dataType);
  // @selector(vectorBytesForLength:dataType:)
  static std::size_t vectorBytesForLength(NS::UInteger length, DataType dataType);

  NS::UInteger length() const;
  void setLength(NS::UInteger length);
  DataType dataType() const;
  void setDataType(DataType dataType);
  NS::UInteger vectors() const;
  NS::UInteger vectorBytes() const;
};

class METALLOID_API Vector : public NS::Referencing<Vector> {
public:
  static Vector* alloc();
  // @selector(initWithBuffer:descriptor:)
  Vector* init(const MTL::Buffer* buffer, const VectorDescriptor* descriptor);
  // @selector(initWithBuffer:offset:descriptor:)
  Vector* init(const MTL::Buffer* buffer, NS::UInteger offset, const VectorDescriptor* descriptor);
  // In a new shared buffer of zeros. Null if there is no room.
  // @selector(initWithDevice:descriptor:)
  Vector* init(MTL::Device* device, const VectorDescriptor* descriptor);

  MTL::Device* device() const;
  MTL::Buffer* data() const;
  NS::UInteger offset() const;
  NS::UInteger length() const;
  NS::UInteger vectors() const;
  NS::UInteger vectorBytes() const;
  DataType dataType() const;
  NS::UInteger resourceSize() const;
  void synchronizeOnCommandBuffer(MTL::CommandBuffer* commandBuffer);
};

// In a private buffer of its own, which lasts as long as the object, whatever the read count.
class METALLOID_API TemporaryVector : public NS::Referencing<TemporaryVector, Vector> {
public:
  // @selector(temporaryVectorWithCommandBuffer:descriptor:)
  static TemporaryVector* temporaryVector(MTL::CommandBuffer* commandBuffer, const VectorDescriptor* descriptor);

  NS::UInteger readCount() const;
  void setReadCount(NS::UInteger count);
};

} // namespace MPS
