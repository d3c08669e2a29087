#include "products.hpp"

#include <cmath>
#include <cstring>

namespace metalloid::test {
namespace {

// All ones is a NaN in every type.
constexpr int untouched = 0xFF;

struct Operand {
  Operand(const Product& product, size_t rows, size_t columns, bool transposed)
      : layout{transposed ? columns : rows, transposed ? rows : columns, product.matrices, product.padding,
               product.offset},
        values(product.type, layout.indexOf(layout.matrices, 0, 0) + 1), isTransposed(transposed) {
    std::memset(values.bytes().data(), untouched, values.bytes().size());
  }

  void scatter(uint64_t state) {
    for (size_t matrix = 0; matrix < layout.matrices; ++matrix)
      for (size_t row = 0; row < layout.rows; ++row)
        for (size_t index = layout.indexOf(matrix, row, 0), end = index + layout.columns; index < end; ++index) {
          state = state * 6364136223846793005 + 1442695040888963407;
          values.set(index, double((state >> 33) % 3) - 1);
        }
  }

  std::vector<double> times(size_t matrix, const std::vector<double>& vector) const {
    std::vector<double> sums(isTransposed ? layout.columns : layout.rows);
    const double* factors = vector.data();
    double* to = sums.data();
    for (size_t row = 0; row < layout.rows; ++row)
      for (size_t column = 0, first = layout.indexOf(matrix, row, 0); column < layout.columns; ++column)
        to[isTransposed ? column : row] += values[first + column] * factors[isTransposed ? row : column];
    return sums;
  }

  // Overwrites the elements.
  bool isPaddingUntouched() {
    const size_t size = values.type().size();
    for (size_t matrix = 0; matrix < layout.matrices; ++matrix)
      for (size_t row = 0; row < layout.rows; ++row)
        std::memset(&values.bytes()[layout.indexOf(matrix, row, 0) * size], untouched, layout.columns * size);
    const std::span<const std::byte> bytes = values.bytes();
    return bytes[0] == std::byte(untouched) && std::memcmp(bytes.data(), bytes.data() + 1, bytes.size() - 1) == 0;
  }

  Layout layout;
  HostMatrix values;
  bool isTransposed;
};

testing::AssertionResult failure(const Product& p) {
  return testing::AssertionFailure() << p.type.name << " " << p.rows << " x " << p.columns << " x " << p.inner
                                     << ", transposes " << p.transposeLeft << p.transposeRight << ", alpha " << p.alpha
                                     << ", beta " << p.beta << ", " << p.matrices << " matrices, padding " << p.padding
                                     << ", offset " << p.offset << ": ";
}

} // namespace

MPS::Matrix* ProductRig::matrix(MTL::Buffer* buffer, const Layout& layout, const ElementType& type) {
  const auto* descriptor = MPS::MatrixDescriptor::matrixDescriptor(layout.rows, layout.columns, layout.matrices,
                                                                   layout.rowStride() * type.size(),
                                                                   layout.matrixStride() * type.size(), type.dataType);
  return MPS::Matrix::alloc()->init(buffer, layout.offset * type.size(), descriptor)->autorelease();
}

MPS::Matrix* ProductRig::matrix(const std::vector<float>& values, size_t rows, size_t columns) {
  return matrix(buffer(values), {rows, columns});
}

MPS::MatrixMultiplication* ProductRig::kernel(const Product& p) {
  return MPS::MatrixMultiplication::alloc()
      ->init(device, p.transposeLeft, p.transposeRight, p.rows, p.columns, p.inner, p.alpha, p.beta)
      ->autorelease();
}

MTL::CommandBuffer* ProductRig::attempt(MPS::MatrixMultiplication* kernel, MPS::Matrix* left, MPS::Matrix* right,
                                        MPS::Matrix* result) {
  MTL::CommandBuffer* commands = queue->commandBuffer();
  kernel->encodeToCommandBuffer(commands, left, right, result);
  commands->commit();
  commands->waitUntilCompleted();
  return commands;
}

std::vector<float> ProductRig::multiply(const Product& p, const std::vector<float>& left,
                                        const std::vector<float>& right) {
  MTL::Buffer* result = output<float>(p.rows * p.columns);
  EXPECT_EQ(message(attempt(kernel(p), matrix(left, p.rows, p.inner), matrix(right, p.inner, p.columns),
                            matrix(result, {p.rows, p.columns}))
                        ->error()),
            "");
  return read<float>(result);
}

testing::AssertionResult ProductRig::isExact(const Product& p) {
  const auto scope = NS::TransferPtr(NS::AutoreleasePool::alloc()->init());
  Operand left(p, p.rows, p.inner, p.transposeLeft), right(p, p.inner, p.columns, p.transposeRight);
  Operand before(p, p.rows, p.columns, false), after = before;
  left.scatter(1);
  right.scatter(2);
  if (p.beta != 0) before.scatter(3);
  const auto upload = [&](const Operand& operand) {
    return matrix(buffer(operand.values.bytes().data(), operand.values.bytes().size()), operand.layout, p.type);
  };
  MPS::Matrix* result = upload(before);
  if (const NS::Error* error = attempt(kernel(p), upload(left), upload(right), result)->error())
    return failure(p) << message(error);
  std::memcpy(after.values.bytes().data(), result->data()->contents(), result->data()->length());

  const std::vector<int> weights = randomValues(p.columns, 1, 1 << 16);
  const std::vector<double> probe(weights.begin(), weights.end());
  for (size_t matrix = 0; matrix < p.matrices; ++matrix) {
    const auto got = after.times(matrix, probe), product = left.times(matrix, right.times(matrix, probe));
    const auto held = p.beta != 0 ? before.times(matrix, probe) : std::vector<double>(p.rows);
    for (size_t row = 0; row < p.rows; ++row)
      if (got[row] != p.alpha * product[row] + p.beta * held[row])
        return failure(p) << "row " << row << " of matrix " << matrix << " is wrong";
  }
  return after.isPaddingUntouched() ? testing::AssertionSuccess() : failure(p) << "the padding has changed";
}

} // namespace metalloid::test
