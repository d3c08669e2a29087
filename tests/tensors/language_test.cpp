// Extents, tensors and their names.
#include "tensor_rig.hpp"

namespace metalloid::test {
namespace {

class TensorLanguage : public TensorRig {
public:
  // `body` has `n`, which holds 0 to 63, and puts its results in `out`.
  void require(const std::string& body, const Numbers& want, const std::string& start = tensorPrelude) {
    Numbers n(64);
    for (int i = 0; i < 64; ++i) n[i] = i;
    MTL::Buffer* out = output<int>(want.size());
    NS::Error* warnings = nullptr;
    Metalloid::setWarningOptions(options, NS::Array::array(string("-Wno-portability")));
    MTL::Library* code = device->newLibrary(
        string(start + "[[required_threads_per_threadgroup(1, 1, 1)]] kernel void k(device int* n, device int* out) {" +
               body + "}"),
        options, &warnings);
    ASSERT_EQ(message(warnings), "");
    run(pipeline(code->autorelease()), {buffer(n), out}, size(1), size(1));
    EXPECT_TRUE(same(read<int>(out), want));
  }

  std::string refusalOf(const std::string& body) {
    return compileError(tensorPrelude +
                        "kernel void k(device half* p) { auto t = tensor(p, Extents(8, 8));"
                        "using T = decltype(t);" +
                        body + "}");
  }

  MTL::CompileOptions* options = safeMath();
};

TEST_F(TensorLanguage, ExtentsMixStaticAndDynamicSizes) {
  require(R"(
    using Mixed = extents<short, 3, dynamic_extent, 5>;
    static_assert(Mixed::rank() == 3 && Mixed::rank_dynamic() == 1 && Mixed::static_extent(2) == 5);
    static_assert(Mixed::static_extent(1) == dynamic_extent && Mixed(4).extent(1) == 4);
    static_assert(is_same_v<dextents<int, 2>, extents<int, dynamic_extent, dynamic_extent>>);
    const dextents<long, 3> all = Mixed(n[7]);
    for (int r = 0; r < 3; ++r) out[r] = all.extent(r), out[3 + r] = Mixed(3, n[9], 5).extent(r);)",
          {3, 7, 5, 3, 9, 5});
}

TEST_F(TensorLanguage, IndicesAndSlicesFollowTheStrides) {
  require(R"(
    tensor<device int, dextents<int, 3>, tensor_inline> t(n, dextents<int, 3>(4, 3, 5));
    const uint x = n[1];
    auto part = t.slice(1, 1, 2);
    auto fixed = t.slice<2, dynamic_extent, 1>(x, 2, 4);
    static_assert(fixed.get_static_extent(0) == 2 && fixed.get_rank() == 3);
    tensor<device int, extents<int, 4, 3, 5>, tensor_inline> same = t;
    t[0, 0, 0] = 99;
    const int found[] = {t[x, 2, 3], t[array<short, 3>{3, 0, 1}], t.get_stride(2), part[0, 1, 0], part.get_extent(2),
                         fixed[1, 0, 0], fixed.get_extent(1), same[0, 0, 0], tensor(n, extents<int, 8>())[5],
                         tensor(n, Extents(2, 2), array<int, 2>({1, 10}))[1, 1]};
    for (int i = 0; i < 10; ++i) out[i] = found[i];)",
          {45, 15, 12, 33, 3, 58, 1, 99, 5, 11});
}

TEST_F(TensorLanguage, GetAndSetStayInside) {
  require(R"(
    auto t = tensor(n + 8, Extents(4, 1));
    auto results = tensor(out, dextents<uint, 1>(7));
    t.set(-1, 4, 0);
    t.set(int2(-2, -3), 3, 0);
    results.set(t.get(2, 5), 0);
    results.set(t.get(array<int, 2>{4, 0}), 1);
    results.set(t.get(-1, 0), 2);
    results.set(t.get<int3>(2, 0), 3);
    results[6] = n[12];)",
          {10, 0, 0, 10, -2, 0, 12});
}

TEST_F(TensorLanguage, SubscriptsWorkInTemplates) {
  require("out[0] = at<2>(tensor(n, Extents(8, 8)), n[3]); out[1] = [](auto t, auto x) { return t[1, x]; }(tensor(n, "
          "Extents(4, 4)), 2);",
          {26, 9}, tensorPrelude + "template <int X, class T, class I> int at(T t, I y) { return t[X, y]; }");
}

TEST_F(TensorLanguage, PackedValuesMoveAsBytes) {
  require(R"(
    using Eight = packed_numeric_type<uint4b_format, 8>;
    static_assert(sizeof(Eight) == 4 && alignof(Eight) == 1 && sizeof(packed_numeric_type<char, 31>) == 31);
    tensor<device uint4b_format, Extents, tensor_inline> t((device uchar*)n, Extents(32, 2));
    t.set(Eight(packed_uchar4(1, 2, 3, 4)), 28, 0);
    out[0] = n[3], out[1] = n[4];
    out[2] = as_type<int>(uchar4(t.get<Eight>(8, 1).as_storage_type()));
    out[3] = as_type<int>(uchar4(t.get<Eight>(30, 0).as_storage_type()));
    auto bytes = tensor((device char*)n, dextents<int, 1>(256));
    out[4] = bytes.get<packed_numeric_type<char, 9>>(20).as_storage_type()[8];
    out[5] = tensor(n, Extents(8, 8)).get<packed_int3>(1, 1).z;)",
          {0x02010003, 4, 5, 2, 7, 11});
}

TEST_F(TensorLanguage, TensorsLieInEverySpace) {
  require(R"(
    threadgroup half shared[4];
    half own[4] = {1, 2, 3, 4}, result[4];
    for (int i = 0; i < 4; ++i) shared[i] = n[i];
    matmul2d<matmul2d_descriptor(2, 2, 2), execution_thread> op;
    tensor<half, Extents, tensor_inline> anywhere(shared, Extents(2, 2));
    auto sums = tensor(result, Extents(2, 2));
    op.run(tensor(own, Extents(2, 2)), anywhere, sums);
    op.run(tensor(table, Extents(2, 2)), sums, anywhere);
    for (int i = 0; i < 4; ++i) out[i] = shared[i];)",
          {8, 15, 4, 7}, tensorPrelude + "constant half table[] = {0, 1, 1, 0};");
}

TEST_F(TensorLanguage, Version4HasTheNamesWithTheStandardLibrary) {
  const std::string body = "out[0] = __METAL_VERSION__ + __HAVE_TENSOR__; out[1] = tensor(n, extents<int, 4>())[3];";
  EXPECT_TRUE(
      contains(compileError(prelude + "tensor<device int, extents<int, 4>> f();"), {"tensors need <metal_tensor>"}));
  options->setLanguageVersion(MTL::LanguageVersion4_0);
  require(body, {401, 3}, prelude);
}

TEST_F(TensorLanguage, ASourceKeepsItsOwnNamesAndMacros) {
  require("out[0] = tensor{n[4]}.extents + k_;", {6},
          "#define size 1\n#define T 2\n#define k_ T\n#include <metal_tensor>\n" + prelude +
              "struct tensor { int extents; };");
}

TEST_F(TensorLanguage, MisuseIsRefusedWithItsCause) {
  const std::string four = "matmul2d<matmul2d_descriptor(8, 8, 8), execution_simdgroups<4>> op;";
  const std::pair<std::string, std::string> cases[] = {
      {"t[1] = 0;", "one index for each of its dimensions"},
      {"tensor<device int4b_format, Extents, tensor_inline>()[0, 0];", "get or set a packed_numeric_type"},
      {"packed_numeric_type<int4b_format, 3> odd;", "fill whole bytes"},
      {"t.get<packed_numeric_type<char, 4>>(0, 0);", "the format of its tensor"},
      {four + "op.get_left_input_cooperative_tensor<half, half, float>();", "needs the scope execution_simdgroup"},
      {four + "op.get_row_reduction_destination_cooperative_tensor<T, T, float>();", "needs the scope"},
      {four + "auto c = op.get_destination_cooperative_tensor<T, T, int>(); op.run(t, t, c);", "product of integers"},
      {four + "matmul2d<matmul2d_descriptor(8, 16), execution_simdgroups<4>> other;"
              "auto c = other.get_destination_cooperative_tensor<T, T, float>(); op.run(t, t, c);",
       "another shape or scope"},
      {"tensor<threadgroup half, Extents, tensor_inline> u(p, Extents(8, 8));", "no matching constructor"}};
  for (const auto& [body, cause] : cases) EXPECT_TRUE(contains(refusalOf(body), {cause})) << body;
  EXPECT_TRUE(contains(compileError(tensorPrelude + "kernel void k(tensor<device half, Extents, tensor_inline> t) {}"),
                       {"'t' must be a tensor_handle"}));
}

} // namespace
} // namespace metalloid::test
