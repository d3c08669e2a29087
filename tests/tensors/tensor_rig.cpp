#include "tensor_rig.hpp"

#include <bit>
#include <cstring>

namespace metalloid::test {
namespace {

bool isNibble(const std::string& type) { return type.ends_with("4b_format"); }

size_t bytesOf(const std::string& type) {
  if (type == "float" || type == "int") return 4;
  return type == "half" || type == "bfloat" ? 2 : 1;
}

// Both narrow types round to the nearest, and to even in a tie.
uint32_t bitsOf(const std::string& type, int value) {
  const auto wide = std::bit_cast<uint32_t>(float(value));
  const auto rounded = [](uint32_t bits, int dropped) {
    return (bits + (1U << (dropped - 1)) - 1 + (bits >> dropped & 1)) >> dropped;
  };
  if (type == "float") return wide;
  if (type == "bfloat") return rounded(wide, 16);
  if (type != "half" || value == 0) return value;
  return (wide >> 16 & 0x8000) | rounded((wide & 0x7FFFFFFF) - ((127 - 15) << 23), 13);
}

std::vector<uint8_t> encoded(const std::string& type, const Numbers& values) {
  const size_t each = bytesOf(type);
  std::vector<uint8_t> bytes(isNibble(type) ? values.size() / 2 : values.size() * each);
  for (size_t i = 0; i < values.size(); ++i) {
    const uint32_t bits = bitsOf(type, values[i]);
    if (isNibble(type))
      bytes[i / 2] |= (bits & 15) << i % 2 * 4;
    else
      std::memcpy(&bytes[i * each], &bits, each);
  }
  return bytes;
}

} // namespace

std::string listed(const Numbers& values) {
  std::string text;
  for (const int value : values) text += (text.empty() ? "" : ", ") + std::to_string(value);
  return text;
}

Matrix::Matrix(int rowCount, int columnCount, const std::string& type, unsigned seed)
    : rows(rowCount), columns(columnCount), stride(columns + (isNibble(type) ? 2 : 3)) {
  const int span = isNibble(type) ? 16 : bytesOf(type) == 1 ? 256 : 8, least = type.starts_with('u') ? 0 : -span / 2;
  values = randomValues<int>(size_t(rows) * stride, least, least + span - 1, seed);
}

std::string Matrix::tensorOver(const std::string& pointer) const {
  return "tensor(" + pointer + ", Extents(" + listed({columns, rows}) + "), array<int, 2>{" + listed({1, stride}) +
         "})";
}

Matrix product(const Matrix& left, const Matrix& right, bool transposesLeft, bool transposesRight) {
  Matrix result(transposesLeft ? left.columns : left.rows, transposesRight ? right.rows : right.columns);
  for (int row = 0; row < result.rows; ++row)
    for (int column = 0; column < result.columns; ++column) {
      int& sum = result.at(row, column) = 0;
      for (int k = 0; k < (transposesLeft ? left.rows : left.columns); ++k)
        sum += (transposesLeft ? left.at(k, row) : left.at(row, k)) *
               (transposesRight ? right.at(column, k) : right.at(k, column));
    }
  return result;
}

MTL::Buffer* TensorRig::bufferOf(const std::string& type, const Numbers& values) {
  return buffer(encoded(type, values));
}

testing::AssertionResult TensorRig::holds(MTL::Buffer* got, const std::string& type, const Numbers& want) {
  MTL::Buffer* wanted = bufferOf(type, want);
  if (type == "float") return same(read<float>(got), read<float>(wanted));
  if (type == "int") return same(read<int>(got), read<int>(wanted));
  return same(read<uint16_t>(got), read<uint16_t>(wanted)) << ", as bits";
}

} // namespace metalloid::test
