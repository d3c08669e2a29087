// Floats keep their accuracy at a size that a GPU may split into halves.
#include "products.hpp"

#include <cmath>
#include <cstring>

namespace metalloid::test {
namespace {

constexpr size_t side = 1024;

const std::vector<float>& drawn(size_t which) {
  static const std::array matrices{randomValues<float>(side * side, -1, 1, 1),
                                   randomValues<float>(side * side, -1, 1, 2)};
  return matrices[which];
}

class Accuracy : public ProductRig {
public:
  std::vector<float> product() { return multiply({side, side, side}, left, right); }

  // The largest error in the given rows and columns, as a share of the sum of the terms' magnitudes.
  double worstError(const std::vector<float>& result,
                    std::initializer_list<size_t> lines = {0, 5, 77, 640, 1023}) const {
    double worst = 0;
    for (const size_t row : lines)
      for (const size_t column : lines) {
        double sum = 0, magnitudes = 0;
        for (size_t i = 0; i < side; ++i) {
          const double term = double(left[row * side + i]) * right[i * side + column];
          sum += term;
          magnitudes += std::abs(term);
        }
        const double error = std::abs(result[row * side + column] - sum);
        if (error != 0) worst = std::isnan(error) ? INFINITY : std::max(worst, error / magnitudes);
      }
    return worst;
  }

  std::vector<float> left = drawn(0), right = drawn(1);
};

TEST_F(Accuracy, OfSignedAndOfPositiveValues) {
  EXPECT_LT(worstError(product()), 2e-7);
  for (auto* values : {&left, &right})
    for (float& value : *values) value = std::abs(value);
  EXPECT_LT(worstError(product()), 2e-6);
}

TEST_F(Accuracy, OfLinesWithVeryDifferentScales) {
  for (size_t i = 0; i < side; ++i) {
    left[i] *= 0x1p120F;
    left[5 * side + i] *= 0x1p-110F;
    left[77 * side + i] = 0;
    right[i * side] *= 0x1p-3F;
    right[i * side + 5] *= 0x1p-5F;
  }
  EXPECT_LT(worstError(product()), 2e-7);
}

// The largest element of a row meets only zeros, so the result rests on elements that halves cannot hold beside it.
TEST_F(Accuracy, OfAWideRangeWithinALine) {
  for (const float largest : {1e6F, 1e12F, 1e38F}) {
    left[5 * side + 9] = largest;
    std::fill_n(&right[9 * side], side, 0);
    EXPECT_LT(worstError(product()), 2e-7) << largest;
  }
}

TEST_F(Accuracy, OfOneTinyElementThatAPermutationPicksOut) {
  std::ranges::fill(right, 0);
  for (size_t i = 0; i < side; ++i) right[i * side + i] = 1;
  left[77 * side + 640] = 1.2345678e-10F;
  EXPECT_LT(worstError(product()), 2e-7);
}

TEST_F(Accuracy, InfinityAndNaNStayInTheirLines) {
  left[3 * side + 8] = INFINITY;
  right[100 * side + 900] = NAN;
  const std::vector<float> result = product();
  EXPECT_LT(worstError(result), 2e-7);
  EXPECT_EQ(result[3 * side + 1], right[8 * side + 1] * INFINITY);
  EXPECT_TRUE(std::isnan(result[500 * side + 900]));
}

TEST_F(Accuracy, TheSwitchKeepsEveryBitOfTheInputs) {
  setenv("METALLOID_MATMUL", "plain", 1);
  std::ranges::fill(right, 0);
  for (size_t i = 0; i < side; ++i) right[i * side + i] = 1;
  for (float& value : left) value += std::copysign(1.0F, value);
  EXPECT_TRUE(same(product(), left));
  unsetenv("METALLOID_MATMUL");
}

TEST_F(Accuracy, HalvesAreSummedInFloats) {
  constexpr size_t inner = 6000;
  for (const ElementType& type : {elementTypes[1], elementTypes[2]}) {
    HostMatrix ones(type, inner), result(type, 1);
    for (size_t i = 0; i < inner; ++i) ones.set(i, 1);
    MTL::Buffer *input = buffer(ones.bytes().data(), ones.bytes().size()), *sum = output<uint16_t>(1);
    attempt(kernel({1, 1, inner}), matrix(input, {1, inner}, type), matrix(input, {inner, 1}, type),
            matrix(sum, {1, 1}, type));
    result.set(0, inner);
    EXPECT_EQ(std::memcmp(sum->contents(), result.bytes().data(), type.size()), 0) << type.name;
  }
}

} // namespace
} // namespace metalloid::test
