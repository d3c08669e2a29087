// Tensors in tests hold small whole numbers, so that every sum is exact in any order.
#pragma once

#include "rig.hpp"

namespace metalloid::test {

using Numbers = std::vector<int>;

inline const std::string tensorPrelude = prelude + R"(
  #include <MetalPerformancePrimitives/MetalPerformancePrimitives.h>
  using namespace mpp::tensor_ops;
  using Extents = dextents<int, 2>;
  constant constexpr auto adds = matmul2d_descriptor::mode::multiply_accumulate;
)";

// The list as MSL, without brackets.
std::string listed(const Numbers& values);

// Row by row, with gaps between the rows.
struct Matrix {
  // Its numbers span the type if that is an integer, and are small otherwise.
  Matrix(int rowCount, int columnCount, const std::string& type = "float", unsigned seed = 1);

  int& at(int row, int column) { return values[row * stride + column]; }
  int at(int row, int column) const { return values[row * stride + column]; }

  // An expression for a tensor over the pointer.
  std::string tensorOver(const std::string& pointer) const;

  int rows, columns, stride;
  Numbers values;
};

// The plain product of two matrices, after any transposition.
Matrix product(const Matrix& left, const Matrix& right, bool transposesLeft = false, bool transposesRight = false);

class TensorRig : public Rig {
public:
  // The numbers as elements of the type that MSL calls so.
  MTL::Buffer* bufferOf(const std::string& type, const Numbers& values);

  // Whether the buffer holds the numbers, each rounded to the type.
  testing::AssertionResult holds(MTL::Buffer* got, const std::string& type, const Numbers& want);
};

} // namespace metalloid::test
