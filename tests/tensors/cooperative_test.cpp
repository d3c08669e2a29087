// Cooperative tensors as destinations and as factors, and reductions of them.
#include "tensor_rig.hpp"

#include <numeric>

namespace metalloid::test {
namespace {

class Cooperative : public TensorRig {
public:
  // `body` has the float tensors `a` and `b`, and must leave `want` in `c`.
  void require(const Matrix& a, const Matrix& b, const Matrix& want, const std::string& body, int simdgroups = 1) {
    auto* state = pipeline(tensorPrelude +
                           "kernel void k(device float* as, device float* bs, device float* cs,"
                           "              uint lane [[thread_index_in_simdgroup]]) {"
                           "auto a = " +
                           a.tensorOver("as") + "; auto b = " + b.tensorOver("bs") +
                           "; auto c = " + want.tensorOver("cs") + "; using T = decltype(a);\n" + body + "}");
    Matrix before = want;
    for (int row = 0; row < want.rows; ++row) std::fill_n(&before.at(row, 0), want.columns, -999);
    MTL::Buffer* out = bufferOf("float", before.values);
    run(state, {bufferOf("float", a.values), bufferOf("float", b.values), out}, size(32 * simdgroups),
        size(32 * simdgroups));
    EXPECT_TRUE(holds(out, "float", want.values));
  }

  static Matrix mapped(Matrix matrix, const std::function<int(int row, int column, int value)>& change) {
    for (int row = 0; row < matrix.rows; ++row)
      for (int column = 0; column < matrix.columns; ++column)
        matrix.at(row, column) = change(row, column, matrix.at(row, column));
    return matrix;
  }
};

TEST_F(Cooperative, StartsAsZerosAndKnowsItsIndices) {
  const Matrix a(40, 20), b(20, 24, "float", 2);
  require(a, b, mapped(product(a, b), [](int row, int column, int sum) { return 2 * sum + 100 * row + column; }), R"(
    matmul2d<matmul2d_descriptor(40, 24, dynamic_extent, false, false, false, adds), execution_simdgroups<4>> op;
    auto sums = op.get_destination_cooperative_tensor<T, T, float>();
    op.run(a, b, sums);
    op.run(a, b, sums);
    for (ushort i = 0; i < sums.get_capacity(); ++i)
      if (sums.is_valid_element(i)) sums[i] += 100 * sums.get_multidimensional_index(i)[1];
    for (auto it = sums.begin(); it != sums.end(); it++)
      if (sums.get_mask(it)) sums.set(it, sums.get(&*it) + it.get_multidimensional_index()[0]);
    sums.store(c);)",
          4);
}

TEST_F(Cooperative, IgnoresWhatOnlyTheLongerFactorHas) {
  const Matrix a(16, 5), b(5, 16, "float", 2);
  require(a, b, product(a, b), R"(
    threadgroup float longer[256];
    for (int i = lane; i < 256; i += 32) longer[i] = i % 16 < 5 ? a[i % 16, i / 16] : NAN;
    simdgroup_barrier(mem_flags::mem_threadgroup);
    matmul2d<matmul2d_descriptor(16, 16, 16), execution_simdgroup>().run(tensor(longer, Extents(16, 16)), b, c);)");
}

TEST_F(Cooperative, HasEachElementInOneThread) {
  require(Matrix(1, 1), Matrix(1, 1), mapped(Matrix(20, 40), [](int, int, int) { return -998; }), R"(
    matmul2d<matmul2d_descriptor(20, 40), execution_simdgroups<4>> op;
    const auto sums = op.get_destination_cooperative_tensor<T, T, half>();
    for (auto it = sums.begin(); it < sums.end(); ++it)
      if (it.is_valid_element()) c[sums.get_multidimensional_index(it)] += 1 + *it;)",
          4);
}

TEST_F(Cooperative, LoadsRepeatARowOrAColumn) {
  const Matrix a(1, 32), b(16, 1, "float", 2);
  require(a, b, mapped(Matrix(16, 32), [&](int row, int column, int) { return 11 * a.at(0, column) + b.at(row, 0); }),
          R"(
    matmul2d<matmul2d_descriptor(16, 32), execution_simdgroups<2>> op;
    auto row = op.get_destination_cooperative_tensor<T, T, float>(), column = row, line = row;
    row.load(a);
    column.load(b);
    line.load(tensor(as, extents<int, 32>()));
    for (int i = 0; i < row.get_capacity(); ++i) row[i] += column[i] + 10 * line[i];
    row.store(c);)",
          2);
}

TEST_F(Cooperative, StoresRepeatARowButProductsDoNot) {
  const Matrix a(1, 8), b(8, 16, "float", 2), row = product(a, b);
  require(a, b, mapped(Matrix(6, 16), [&](int y, int x, int) { return y == 0 || y > 2 ? row.at(0, x) : -999; }), R"(
    matmul2d<matmul2d_descriptor(1, 16), execution_simdgroup> op;
    auto sums = op.get_destination_cooperative_tensor<T, T, float>();
    op.run(a, b, sums);
    op.run(a, b, c);
    sums.store(c.slice(0, 3));)");
}

TEST_F(Cooperative, HasRandomAccessIterators) {
  require(Matrix(1, 1), Matrix(1, 1), mapped(Matrix(16, 16), [](int, int, int) { return 8; }), R"(
    matmul2d<matmul2d_descriptor(16, 16), execution_simdgroup> op;
    auto sums = op.get_destination_cooperative_tensor<T, T, float>();
    const decltype(sums)::const_iterator first = sums.begin();
    for (int i = 0; i < sums.get_capacity(); ++i) *(i + sums.begin()) = sums.end() - first;
    sums.store(c);)");
}

// As public kernels do it: each 8 elements are a 16x16 fragment as it is stored, and these follow the product's rows.
TEST_F(Cooperative, HasApplesLayoutInOneSimdgroup) {
  const Matrix a(32, 32), b(32, 32, "float", 2);
  for (const int transposes : {0, 1})
    require(a, b, product(a, b, transposes, transposes),
            "constexpr auto how = matmul2d_descriptor(" + listed({32, 32, 32, transposes, transposes}) + R"();
      matmul2d<how, execution_simdgroup> op;
      auto left = op.get_left_input_cooperative_tensor<half, half, float>();
      auto right = op.get_right_input_cooperative_tensor<half, half, float>();
      auto sums = op.get_destination_cooperative_tensor<decltype(left), decltype(right), float>();
      const auto at = [&](int i, bool isTransposed) {
        const int2 corner = int2(i / 8 % 2, i / 16) * 16;
        const int2 place = (isTransposed ? corner.yx : corner) +
                           int2(((lane >> 2 & 2) | (lane & 1)) * 4 + i % 4, ((lane >> 2 & 4) | (lane >> 1 & 3)) + i / 4 % 2 * 8);
        return array<int, 2>{place.x, place.y};
      };
      for (int i = 0; i < 32; ++i) left[i] = a[at(i, how.transpose_left)], right[i] = b[at(i, how.transpose_right)];
      op.run(left, right, sums);
      for (int i = 0; i < 32; ++i) c[at(i, false)] = sums[i];)");
}

TEST_F(Cooperative, IsAFactorBesideATensor) {
  const Matrix a(24, 20), b(24, 10, "float", 2);
  require(a, b, product(a, b, true), R"(
    matmul2d<matmul2d_descriptor(20, 16, 24, true), execution_simdgroup> op;
    auto left = op.get_left_input_cooperative_tensor<float, float, float>();
    for (auto& element : left) element = NAN;
    left.load(a);
    op.run(left, b, c);)");
}

TEST_F(Cooperative, PassesFromOneProductToTheNext) {
  const Matrix a(16, 16), b(32, 16, "float", 2);
  require(a, b, product(product(a, b, false, true), b), R"(
    matmul2d<matmul2d_descriptor(16, 32, 16, false, true), execution_simdgroup> first;
    matmul2d<matmul2d_descriptor(16, 16, 32), execution_simdgroup> second;
    auto scores = first.get_destination_cooperative_tensor<T, T, float>();
    first.run(a, b, scores);
    if (!second.is_compatible_as_left_input<half, float, float>(scores)) return;
    if (second.is_compatible_as_right_input<half, float, float>(scores)) return;
    auto left = second.get_left_input_cooperative_tensor<half, float, float>(scores);
    second.run(left, b, c);)");
}

TEST_F(Cooperative, ReducesRowsAndColumns) {
  const Matrix a(20, 16), b(16, 24, "float", 2), sums = product(a, b);
  Numbers greatest(20, INT_MIN), least(24, INT_MAX), total(24, 5);
  mapped(sums, [&](int row, int column, int sum) {
    greatest[row] = std::max(greatest[row], sum - 200);
    least[column] = std::min(least[column], sum - 200);
    return total[column] += sum - 200;
  });
  Matrix want = mapped(Matrix(21, 24), [&](int row, int column, int) {
    return row == 20 ? total[column] : sums.at(row, column) - 200 + 7 * greatest[row] - 3 * least[column];
  });
  require(a, b, want, R"(
    matmul2d<matmul2d_descriptor(20, 24, dynamic_length_v<int>), execution_simdgroup> op;
    auto sums = op.get_destination_cooperative_tensor<T, T, float>();
    auto greatest = op.get_row_reduction_destination_cooperative_tensor<T, T, float>();
    auto least = op.get_column_reduction_destination_cooperative_tensor<T, T, float>(), total = least;
    op.run(a, b, sums);
    for (int i = 0; i < sums.get_capacity(); ++i) sums[i] = sums.is_valid_element(i) ? sums[i] - 200 : 9999;
    reduce_rows(sums, greatest, reduction_operation::max, reduction_operation_identity<float>::max_identity);
    reduce_columns(sums, least, reduction_operation::min, INFINITY);
    reduce_columns(sums, total, reduction_operation::sum, 5.0f);
    if (!is_iterator_compatible(sums, greatest) || is_iterator_compatible(least, greatest)) return;
    for (auto it = sums.begin(); it != sums.end(); ++it) *it += 7 * *greatest.map_iterator(it) - 3 * *least.map_iterator(it);
    sums.store(c);
    total.store(c.slice(0, 20));)");
}

TEST_F(Cooperative, SumsTheRowsOfIntegers) {
  const Matrix a(16, 16), b(16, 16, "float", 2), sums = product(a, b);
  const auto rowSum = [&](int, int row, int) {
    return std::accumulate(&sums.values[row * sums.stride], &sums.values[row * sums.stride + 16], 0);
  };
  require(a, b, mapped(Matrix(1, 16), rowSum), R"(
    threadgroup char bytes[512];
    for (int i = lane; i < 256; i += 32) bytes[i] = a[i % 16, i / 16], bytes[256 + i] = b[i % 16, i / 16];
    simdgroup_barrier(mem_flags::mem_threadgroup);
    auto left = tensor(bytes, extents<int, 16, 16>()), right = tensor(bytes + 256, extents<int, 16, 16>());
    matmul2d<matmul2d_descriptor(16, 16, 16), execution_simdgroup> op;
    auto sums = op.get_destination_cooperative_tensor<decltype(left), decltype(right), int>();
    auto rows = op.get_row_reduction_destination_cooperative_tensor<decltype(left), decltype(right), int>();
    op.run(left, right, sums);
    reduce_rows(sums, rows);
    rows.store(c);)");
}

} // namespace
} // namespace metalloid::test
