// Matrices with any layout, and products of them.
#pragma once

#include "matrices.hpp"
#include "rig.hpp"

namespace metalloid::test {

using command::ElementType, command::elementTypes, command::floatType, command::HostMatrix;

struct Layout {
  size_t rows = 0, columns = 0, matrices = 1;
  size_t padding = 0; // elements after each row and after each matrix
  size_t offset = 0;  // elements before the first

  size_t rowStride() const { return columns + padding; }
  size_t matrixStride() const { return rows * rowStride() + padding; }
  size_t indexOf(size_t matrix, size_t row, size_t column) const {
    return offset + matrix * matrixStride() + row * rowStride() + column;
  }
};

struct Product {
  size_t rows = 0, columns = 0, inner = 0;
  bool transposeLeft = false, transposeRight = false;
  double alpha = 1, beta = 0;
  size_t matrices = 1, padding = 0, offset = 0;
  ElementType type = floatType;
};

class ProductRig : public Rig {
public:
  MPS::Matrix* matrix(MTL::Buffer* buffer, const Layout& layout, const ElementType& type = floatType);
  MPS::Matrix* matrix(const std::vector<float>& values, size_t rows, size_t columns);
  MPS::MatrixMultiplication* kernel(const Product& product);

  // Commits and waits. The command buffer may have ended in an error.
  MTL::CommandBuffer* attempt(MPS::MatrixMultiplication* kernel, MPS::Matrix* left, MPS::Matrix* right,
                              MPS::Matrix* result);
  std::vector<float> multiply(const Product& product, const std::vector<float>& left, const std::vector<float>& right);

  // Multiplies matrices of -1, 0 and 1, whose products every type holds exactly, in buffers that are otherwise NaNs.
  // Checks each row of the result by its product with a random vector, and that the padding is as it was.
  testing::AssertionResult isExact(const Product& product);
};

} // namespace metalloid::test
