// Arrays of several dimensions, which kernels take as `tensor`. Dimension 0 is the one whose elements are adjacent.
#pragma once

#include "MTLResource.hpp"

#define MTL_TENSOR_MAX_RANK 16

namespace MTL {

METALLOID_API extern NS::String* const TensorDomain;

enum TensorError : NS::Integer { TensorErrorNone = 0, TensorErrorInternalError = 1, TensorErrorInvalidDescriptor = 2 };

enum TensorDataType : NS::Integer {
  TensorDataTypeNone = 0,
  TensorDataTypeFloat32 = 3,
  TensorDataTypeFloat16 = 16,
  TensorDataTypeInt32 = 29,
  TensorDataTypeUInt32 = 33,
  TensorDataTypeInt16 = 37,
  TensorDataTypeUInt16 = 41,
  TensorDataTypeInt8 = 45,
  TensorDataTypeUInt8 = 49,
  TensorDataTypeBFloat16 = 121,
  TensorDataTypeInt4 = 143,
  TensorDataTypeUInt4 = 144,
};

using TensorUsage = NS::UInteger;
enum : TensorUsage { TensorUsageCompute = 1, TensorUsageRender = 2, TensorUsageMachineLearning = 4 };

// A number for each dimension: sizes, strides or a position, all in elements.
class METALLOID_API TensorExtents : public NS::Referencing<TensorExtents> {
public:
  static TensorExtents* alloc();
  TensorExtents* init();
  // @selector(initWithRank:values:) @nullable @nullable(values)
  TensorExtents* init(NS::UInteger rank, const NS::Integer* values);

  NS::UInteger rank() const;
  // -1 past the last. @selector(extentAtDimensionIndex:)
  NS::Integer extentAtDimensionIndex(NS::UInteger dimensionIndex);
};

class METALLOID_API TensorDescriptor : public NS::Copying<TensorDescriptor> {
public:
  static TensorDescriptor* alloc();
  TensorDescriptor* init();

  TensorExtents* dimensions() const;
  void setDimensions(const TensorExtents* dimensions);
  // Only a tensor over a buffer has them.
  TensorExtents* strides() const;
  void setStrides(const TensorExtents* strides);
  TensorDataType dataType() const;
  void setDataType(TensorDataType dataType);
  TensorUsage usage() const;
  void setUsage(TensorUsage usage);

  ResourceOptions resourceOptions() const;
  void setResourceOptions(ResourceOptions options);
  CPUCacheMode cpuCacheMode() const;
  void setCpuCacheMode(CPUCacheMode mode);
  StorageMode storageMode() const;
  void setStorageMode(StorageMode mode);
  HazardTrackingMode hazardTrackingMode() const;
  void setHazardTrackingMode(HazardTrackingMode mode);
};

class METALLOID_API Tensor : public NS::Referencing<Tensor, Resource> { // @protocol
public:
  ResourceID gpuResourceID() const; // what a tensor in an argument buffer holds

  TensorExtents* dimensions() const;
  TensorDataType dataType() const;
  TensorUsage usage() const;

  // Null, 0 and null unless the tensor was made over a buffer.
  Buffer* buffer() const; // @nullable
  NS::UInteger bufferOffset() const;
  TensorExtents* strides() const; // @nullable

  // The strides are those of `bytes`. @selector(replaceSliceOrigin:sliceDimensions:withBytes:strides:)
  void replaceSliceOrigin(const TensorExtents* sliceOrigin, const TensorExtents* sliceDimensions, const void* bytes,
                          const TensorExtents* strides);
  // @selector(getBytes:strides:fromSliceOrigin:sliceDimensions:)
  void getBytes(void* bytes, const TensorExtents* strides, const TensorExtents* sliceOrigin,
                const TensorExtents* sliceDimensions);
};

} // namespace MTL
