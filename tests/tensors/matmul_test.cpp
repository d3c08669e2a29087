// matmul2d from memory to memory, over grids of tiles of which the last reach past the tensors.
#include "tensor_rig.hpp"

namespace metalloid::test {
namespace {

constexpr int dynamic = -1, eachThread = 0, anyNumber = -1;

struct Case {
  const char* name;
  std::array<int, 3> tile, whole; // m, n and k
  int simdgroups = 4;
  std::string left = "half", right = "half", destination = "float";
  bool transposesLeft = false, transposesRight = false, adds = false, isRelaxed = false;
};

void PrintTo(const Case& each, std::ostream* stream) { *stream << each.name; }

class Matmul : public TensorRig, public testing::WithParamInterface<Case> {
public:
  const Case& given = GetParam();

  std::string scope() const {
    if (given.simdgroups == eachThread) return "execution_thread";
    return given.simdgroups == anyNumber ? "execution_dsimdgroups"
                                         : "execution_simdgroups<" + std::to_string(given.simdgroups) + ">";
  }

  static Matrix factor(int rows, int columns, bool isTransposed, const std::string& type, unsigned seed) {
    return isTransposed ? Matrix(columns, rows, type, seed) : Matrix(rows, columns, type, seed);
  }

  static std::string declared(const std::string& name, const std::string& type, const Matrix& matrix) {
    const std::string kind = "tensor<device " + type + ", Extents, tensor_inline>";
    return kind + " " + name + " = " + kind +
           matrix.tensorOver("(" + kind + "::data_handle_type)" + name + "s").substr(6) + ";\n";
  }
};

// A constant k that is less than the tensors' takes a loop of products, which must add.
TEST_P(Matmul, AgreesWithThePlainProduct) {
  const auto [m, n, k] = given.whole;
  const Matrix a = factor(m, k, given.transposesLeft, given.left, 1);
  const Matrix b = factor(k, n, given.transposesRight, given.right, 2);
  Matrix c(m, n, "float", 3);
  auto* state = pipeline(tensorPrelude + "constant constexpr matmul2d_descriptor how(" +
                         listed({given.tile[0], given.tile[1], given.tile[2], given.transposesLeft,
                                 given.transposesRight, given.isRelaxed}) +
                         (given.adds ? ", adds);" : ");") + "constant int depth = " + std::to_string(k) + ";" +
                         "kernel void k(device char* as, device char* bs, device char* cs, uint2 tile [[" +
                         (given.simdgroups == eachThread ? "thread" : "threadgroup") + "_position_in_grid]]) {" +
                         declared("a", given.left, a) + declared("b", given.right, b) +
                         declared("c", given.destination, c) + "matmul2d<how, " + scope() + R"(> op;
        const int row = tile.y * how.m, column = tile.x * how.n;
        auto part = c.slice(column, row);
        for (int start = 0; start < depth; start += how.k > 0 ? how.k : depth) {
          auto left = how.transpose_left ? a.slice(row, start) : a.slice(start, row);
          auto right = how.transpose_right ? b.slice(start, column) : b.slice(column, start);
          op.run(left, right, part);
        }
      })");
  MTL::Buffer* out = bufferOf(given.destination, c.values);
  const int threads = given.simdgroups == eachThread ? 1 : 32 * (given.simdgroups == anyNumber ? 3 : given.simdgroups);
  run(state, {bufferOf(given.left, a.values), bufferOf(given.right, b.values), out},
      size((n + given.tile[1] - 1) / given.tile[1] * threads, (m + given.tile[0] - 1) / given.tile[0]),
      given.simdgroups == eachThread ? size(4, 2) : size(threads));

  const Matrix sums = product(a, b, given.transposesLeft, given.transposesRight);
  for (int row = 0; row < m; ++row)
    for (int column = 0; column < n; ++column)
      c.at(row, column) = c.at(row, column) * given.adds + sums.at(row, column);
  EXPECT_TRUE(holds(out, given.destination, c.values));
}

const Case shapes[] = {
    {"DynamicDepth", {64, 32, dynamic}, {70, 45, 37}},
    {.name = "TransposedRight", .tile = {32, 32, dynamic}, .whole = {33, 63, 85}, .transposesRight = true},
    {.name = "TransposedLeft",
     .tile = {32, 16, dynamic},
     .whole = {40, 17, 33},
     .simdgroups = 2,
     .transposesLeft = true},
    {.name = "BothTransposed",
     .tile = {16, 16, 16},
     .whole = {19, 35, 40},
     .simdgroups = 1,
     .transposesLeft = true,
     .transposesRight = true,
     .adds = true},
    {.name = "ConstantDepth", .tile = {32, 32, 64}, .whole = {40, 40, 150}, .transposesRight = true, .adds = true},
    {.name = "OddConstantDepth", .tile = {16, 32, 24}, .whole = {17, 33, 48}, .simdgroups = 2, .adds = true},
    {"LongConstantDepth", {16, 16, 528}, {20, 16, 528}, 1},
    {.name = "LargeBlock", .tile = {48, 48, dynamic}, .whole = {50, 48, 20}, .simdgroups = 1, .adds = true},
    {"TileOfPartFragments", {24, 8, 0}, {50, 20, 18}, 2},
    {"OneRow", {1, 64, dynamic}, {3, 100, 20}},
    {"MoreSimdgroupsThanFragments", {16, 32, dynamic}, {20, 40, 16}, 8},
    {"ThreeSimdgroups", {48, 16, dynamic}, {50, 20, 16}, 3},
    {"AnyNumberOfSimdgroups", {16, 16, dynamic}, {20, 20, 20}, anyNumber},
    {.name = "EachThread", .tile = {2, 3, dynamic}, .whole = {7, 19, 9}, .simdgroups = eachThread, .adds = true},
    {"EachThreadOnBytes", {1, 4, 5}, {3, 9, 5}, eachThread, "char", "char", "int", true, true},
    {"SumsThatNoFloatHolds", {16, 16, dynamic}, {16, 16, 3000}, 1, "uchar", "uchar", "int", false, true, true},
    {"RelaxedFloats", {16, 16, dynamic}, {17, 17, 40}, 1, "float", "half", "float", false, true, false, true},
};

// Each type of factor on each side, and each type of destination.
std::vector<Case> types() {
  const std::array<std::string, 3> triples[] = {
      {"half", "half", "half"},     {"float", "float", "float"},       {"bfloat", "bfloat", "bfloat"},
      {"char", "char", "int"},      {"char", "half", "half"},          {"float", "char", "float"},
      {"bfloat", "half", "half"},   {"half", "bfloat", "bfloat"},      {"uchar", "bfloat", "float"},
      {"bfloat", "float", "float"}, {"half", "int4b_format", "float"}, {"uchar", "uint4b_format", "int"}};
  std::vector<Case> cases;
  for (const auto& [left, right, destination] : triples)
    cases.push_back({"", {16, 16, dynamic}, {18, 22, 34}, 1, left, right, destination, false, cases.size() % 2 == 1});
  return cases;
}

std::string nameOf(const testing::TestParamInfo<Case>& info) {
  const Case& each = info.param;
  return *each.name ? each.name : each.left + "_" + each.right + "_" + each.destination;
}

INSTANTIATE_TEST_SUITE_P(Shapes, Matmul, testing::ValuesIn(shapes), nameOf);
INSTANTIATE_TEST_SUITE_P(Types, Matmul, testing::ValuesIn(types()), nameOf);

} // namespace
} // namespace metalloid::test
