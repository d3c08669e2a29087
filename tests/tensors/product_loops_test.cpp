// Whole matrix products as kernels write them, in each of the ways that an engine rewrites differently.
#include "rig.hpp"

#include <cmath>

namespace metalloid::test {
namespace {

// A SIMD-group makes 16 rows by 32 columns, from 32 of the inner dimension at a time.
constexpr const char* source = R"(
  #include <MetalPerformancePrimitives/MetalPerformancePrimitives.h>
  using namespace mpp::tensor_ops;
  struct Shape { int depth, leftStride, rightStride, columns; };

  // Where this row and column of a factor are.
  template <bool Transposed> int place(int row, int column, int stride) {
    return Transposed ? column * stride + row : row * stride + column;
  }

  struct Matrices {
    simdgroup_float8x8 sums[8];
    Matrices() { for (int i = 0; i < 8; ++i) sums[i] = simdgroup_float8x8(0); }
    template <class P, class Q> void add(P a, int aStride, Q b, int bStride, uint) {
      for (int k = 0; k < 32; k += 8) {
        simdgroup_matrix<A, 8> left[2];
        simdgroup_matrix<B, 8> right[4];
        for (int i = 0; i < 2; ++i) simdgroup_load(left[i], a + place<TA>(8 * i, k, aStride), aStride, 0, TA);
        for (int i = 0; i < 4; ++i) simdgroup_load(right[i], b + place<TB>(k, 8 * i, bStride), bStride, 0, TB);
        for (int i = 0; i < 8; ++i) simdgroup_multiply_accumulate(sums[i], left[i / 4], right[i % 4], sums[i]);
      }
    }
    void store(device float* out, int stride, uint) {
      for (int i = 0; i < 8; ++i) simdgroup_store(sums[i], out + i / 4 * 8 * stride + i % 4 * 8, stride);
    }
  };

  struct Fragments {
    float sums[16] = {};
    static int own(uint lane, int i, int stride) {
      return ((lane >> 2 & 4) + (lane >> 1 & 3) + i / 4 % 2 * 8) * stride + ((lane >> 2 & 2) + (lane & 1)) * 4 + i % 4;
    }
    template <class P, class Q> void add(P a, int aStride, Q b, int bStride, uint lane) {
      constexpr auto descriptor = matmul2d_descriptor(16, 32, 16, TA, TB, false, matmul2d_descriptor::mode::multiply_accumulate);
      matmul2d<descriptor, execution_simdgroup> op;
      for (int k = 0; k < 32; k += 16) {
        auto left = op.template get_left_input_cooperative_tensor<A, B, float>();
        auto right = op.template get_right_input_cooperative_tensor<A, B, float>();
        auto result = op.template get_destination_cooperative_tensor<decltype(left), decltype(right), float>();
        for (int i = 0; i < 8; ++i) left[i] = a[place<TA>(0, k, aStride) + own(lane, i, aStride)];
        for (int i = 0; i < 16; ++i) right[i] = b[place<TB>(k, i / 8 * 16, bStride) + own(lane, i, bStride)];
        for (int i = 0; i < 16; ++i) result[i] = sums[i];
        op.run(left, right, result);
        for (int i = 0; i < 16; ++i) sums[i] = result[i];
      }
    }
    void store(device float* out, int stride, uint lane) {
      for (int i = 0; i < 16; ++i) out[i / 8 * 16 + own(lane, i, stride)] = sums[i];
    }
  };

  kernel void convert(const device float* in, device A* a, device B* b, uint i [[thread_position_in_grid]]) {
    a[i] = A(in[2 * i]);
    b[i] = B(in[2 * i + 1]);
  }

  kernel void k(const device A* a, const device B* b, device float* out, constant Shape& shape,
                uint2 group [[threadgroup_position_in_grid]], uint t [[thread_index_in_threadgroup]],
                uint lane [[thread_index_in_simdgroup]], uint simd [[simdgroup_index_in_threadgroup]]) {
    const int top = group.y * 16 * GROUPS, first = group.x * 32;
    threadgroup B tile[32 * 40];
    UNIT unit;
    const auto step = [&](int k) {
      const device A* left = a + place<TA>(top + 16 * simd, k, shape.leftStride);
      const device B* right = b + place<TB>(k, first, shape.rightStride);
      if (!TILED) return unit.add(left, shape.leftStride, right, shape.rightStride, lane);
      threadgroup_barrier(mem_flags::mem_threadgroup);
      for (int run = t; run < 128; run += 32 * GROUPS)
        for (int i = 0; i < 8; ++i) tile[run / 4 * 40 + run % 4 * 8 + i] = right[run / 4 * shape.rightStride + run % 4 * 8 + i];
      threadgroup_barrier(mem_flags::mem_threadgroup);
      unit.add(left, shape.leftStride, tile, 40, lane);
    };
    if (NESTED)
      for (int outer = 0; outer < shape.depth; outer += 96)
        #pragma clang loop unroll(disable)
        for (int k = 0; k < 96; k += 32) step(outer + k);
else for (int k = 0; k < shape.depth; k += 32) step(k);
unit.store(out + (top + 16 * simd) * shape.columns + first, shape.columns, lane);
})";

struct Way {
  std::string unit, left, right;
  bool transposesLeft, transposesRight;
  int simdgroups;
  bool isTiled = false, isNested = false;

  friend std::ostream& operator<<(std::ostream& out, const Way& way) {
    return out << way.unit << "_" << way.left << "_" << way.right << "_" << "nt"[way.transposesLeft]
               << "nt"[way.transposesRight] << way.simdgroups << (way.isTiled ? "_tiled" : "")
               << (way.isNested ? "_nested" : "");
  }
};

class Products : public Rig {
public:
  // Enough threads for a variant that knows the strides.
  static constexpr int rows = 192, columns = 96;

  using Element = std::function<float(int row, int column)>;

  void compile(const Way& chosen) {
    way = chosen;
    std::ostringstream definitions;
    definitions << "#define UNIT " << way.unit << "\nusing A = " << way.left << "; using B = " << way.right
                << "; constant constexpr bool TA = " << way.transposesLeft << ", TB = " << way.transposesRight
                << ", TILED = " << way.isTiled << ", NESTED = " << way.isNested
                << "; constant constexpr int GROUPS = " << way.simdgroups << ";";
    MTL::CompileOptions* options = safeMath();
    options->setLanguageVersion(MTL::LanguageVersion4_0);
    MTL::Library* kernels = library(prelude + definitions.str() + source, options);
    convert = pipeline(kernels, "convert");
    multiply = pipeline(kernels);
  }

  std::vector<float> product(int depth, int stride, const Element& left, const Element& right) {
    std::vector<float> both(size_t(2) * stride * stride);
    const auto at = [&](bool isTransposed, int row, int column) {
      return 2 * size_t(isTransposed ? column * stride + row : row * stride + column);
    };
    for (int inner = 0; inner < depth; ++inner) {
      for (int row = 0; row < rows; ++row) both[at(way.transposesLeft, row, inner)] = left(row, inner);
      for (int column = 0; column < columns; ++column)
        both[at(way.transposesRight, inner, column) + 1] = right(inner, column);
    }
    MTL::Buffer *a = output<float>(both.size() / 2), *b = output<float>(both.size() / 2),
                *out = output<float>(size_t(rows) * columns);
    run(convert, {buffer(both), a, b}, size(both.size() / 2), size(256));
    const std::array shape{depth, stride, stride, columns};
    run(multiply, {a, b, out}, size(size_t(columns) * way.simdgroups, rows / 16 / way.simdgroups),
        size(size_t(32) * way.simdgroups),
        [&](MTL::ComputeCommandEncoder* encoder) { encoder->setBytes(shape.data(), sizeof shape, 3); });
    return read<float>(out);
  }

  static std::vector<float> wanted(int depth, const Element& left, const Element& right) {
    std::vector<float> all;
    for (int i = 0; i < rows * columns; ++i) {
      double sum = 0;
      for (int inner = 0; inner < depth; ++inner) sum += double(left(i / columns, inner)) * right(inner, i % columns);
      all.push_back(float(sum));
    }
    return all;
  }

  template <class T> static Element randomMatrix(T limit, unsigned seed) {
    return [values = randomValues<T>(size_t(rows) * rows, -limit, limit, seed)](int row, int column) {
      return float(values[row * rows + column]);
    };
  }

  Way way;
  MTL::ComputePipelineState *convert = nullptr, *multiply = nullptr;
};

class ProductLoops : public Products, public testing::WithParamInterface<Way> {};

// The values are small whole numbers, so every result is exact.
TEST_P(ProductLoops, GiveTheProductWhateverTheDepthAndStride) {
  compile(GetParam());
  const Element left = randomMatrix(9, 1), right = randomMatrix(9, 2);
  for (const auto [depth, stride] : {std::pair{192, 208}, {96, 192}, {0, 192}, {96, 195}})
    EXPECT_TRUE(same(product(depth, stride, left, right), wanted(depth, left, right))) << depth << " " << stride;
}

INSTANTIATE_TEST_SUITE_P(All, ProductLoops,
                         testing::Values(Way{"Matrices", "half", "half", false, false, 4},
                                         Way{"Matrices", "bfloat", "bfloat", true, true, 3, false, true},
                                         Way{"Matrices", "half", "half", false, false, 2, true},
                                         Way{"Matrices", "float", "half", false, true, 4, true},
                                         Way{"Matrices", "float", "float", true, false, 1},
                                         Way{"Fragments", "half", "half", false, false, 4, false, true},
                                         Way{"Fragments", "half", "half", false, true, 6},
                                         Way{"Fragments", "bfloat", "bfloat", true, true, 2, true},
                                         Way{"Fragments", "float", "half", true, false, 4}),
                         testing::PrintToStringParamName());

TEST_F(Products, OfFloatsKeepAllTheirBitsAndTheirInfinities) {
  compile({"Matrices", "float", "float", false, false, 4});
  const Element left = randomMatrix(1.0f, 1), right = randomMatrix(1.0f, 2);
  EXPECT_TRUE(close(product(192, 192, left, right), wanted(192, left, right), 1e-5));

  const Element identity = [](int row, int column) { return float(row == column); };
  EXPECT_TRUE(same(product(96, 192, left, identity), wanted(96, left, identity)));

  const Element infinite = [&](int row, int column) { return row == column ? -INFINITY : left(row, column); };
  const Element signs = [&](int row, int column) { return std::copysign(1.0f, right(row, column)); };
  EXPECT_TRUE(close(product(96, 192, infinite, signs), wanted(96, infinite, signs), 1e-5));
}

} // namespace
} // namespace metalloid::test
