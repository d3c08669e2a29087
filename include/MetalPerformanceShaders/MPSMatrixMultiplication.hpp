// In an origin, x is the row and y the column of the matrix as it is stored, and z is 0.
// A batch size of 0, the default, takes all of the result's matrices from the batch's start on.
#pragma once

#include "MPSKernel.hpp"
#include "MPSMatrix.hpp"

namespace MPS {

// result = alpha * op(left) * op(right) + beta * result
class METALLOID_API MatrixMultiplication : public NS::Copying<MatrixMultiplication, Kernel> {
public:
  static MatrixMultiplication* alloc();
  // @selector(initWithDevice:transposeLeft:transposeRight:resultRows:resultColumns:interiorColumns:alpha:beta:)
  MatrixMultiplication* init(MTL::Device* device, bool transposeLeft, bool transposeRight, NS::UInteger resultRows,
                             NS::UInteger resultColumns, NS::UInteger interiorColumns, double alpha, double beta);
  // @selector(initWithDevice:resultRows:resultColumns:interiorColumns:)
  MatrixMultiplication* init(MTL::Device* device, NS::UInteger resultRows, NS::UInteger resultColumns,
                             NS::UInteger interiorColumns);

  MTL::Origin leftMatrixOrigin() const;
  void setLeftMatrixOrigin(MTL::Origin origin);
  MTL::Origin rightMatrixOrigin() const;
  void setRightMatrixOrigin(MTL::Origin origin);
  MTL::Origin resultMatrixOrigin() const;
  void setResultMatrixOrigin(MTL::Origin origin);
  NS::UInteger batchStart() const;
  void setBatchStart(NS::UInteger start);
  NS::UInteger batchSize() const;
  void setBatchSize(NS::UInteger size);

  // @selector(encodeToCommandBuffer:leftMatrix:rightMatrix:resultMatrix:)
  void encodeToCommandBuffer(MTL::CommandBuffer* commandBuffer, const Matrix* leftMatrix, const Matrix* rightMatrix,
                             const Matrix* resultMatrix);
};

class METALLOID_API MatrixBinaryKernel : public NS::Copying<MatrixBinaryKernel, Kernel> {
public:
  MTL::Origin primarySourceMatrixOrigin() const;
  void setPrimarySourceMatrixOrigin(MTL::Origin origin);
  MTL::Origin secondarySourceMatrixOrigin() const;
  void setSecondarySourceMatrixOrigin(MTL::Origin origin);
  MTL::Origin resultMatrixOrigin() const;
  void setResultMatrixOrigin(MTL::Origin origin);
  NS::UInteger batchStart() const;
  void setBatchStart(NS::UInteger start);
  NS::UInteger batchSize() const;
  void setBatchSize(NS::UInteger size);
};

// result = alpha * op(matrix) * vector + beta * result. The rows and columns are those of op(matrix).
class METALLOID_API MatrixVectorMultiplication : public NS::Copying<MatrixVectorMultiplication, MatrixBinaryKernel> {
public:
  static MatrixVectorMultiplication* alloc();
  // @selector(initWithDevice:transpose:rows:columns:alpha:beta:)
  MatrixVectorMultiplication* init(MTL::Device* device, bool transpose, NS::UInteger rows, NS::UInteger columns,
                                   double alpha, double beta);
  // @selector(initWithDevice:rows:columns:)
  MatrixVectorMultiplication* init(MTL::Device* device, NS::UInteger rows, NS::UInteger columns);

  // @selector(encodeToCommandBuffer:inputMatrix:inputVector:resultVector:)
  void encodeToCommandBuffer(MTL::CommandBuffer* commandBuffer, const Matrix* inputMatrix, const Vector* inputVector,
                             const Vector* resultVector);
};

} // namespace MPS
