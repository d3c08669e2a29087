// convolution2d over a grid of tiles of the destination.
#include "tensor_rig.hpp"

namespace metalloid::test {
namespace {

constexpr int width = 11, height = 7, images = 2;

struct Case {
  const char* name;
  int inputs, outputs;
  std::array<int, 2> window, strides{1, 1}, dilations{1, 1};
  std::string type = "half", sum = "float";
  bool isCooperative = false; // and adds to what the destination holds
};

void PrintTo(const Case& each, std::ostream* stream) { *stream << each.name; }

class Convolution : public TensorRig, public testing::WithParamInterface<Case> {
public:
  const Case& given = GetParam();
  const int across = (width + given.strides[0] - 1) / given.strides[0];
  const int down = (height + given.strides[1] - 1) / given.strides[1];
  const Numbers source = randomValues<int>(given.inputs * width * height * images, -4, 4, 1);
  const Numbers weights = randomValues<int>(given.outputs * given.inputs * given.window[0] * given.window[1], -4, 4, 2);

  int sourceOf(int axis, int pixel, int tap) const {
    const int dilation = given.dilations[axis];
    return pixel * given.strides[axis] + tap * dilation - ((given.window[axis] - 1) * dilation + 1) / 2;
  }

  int sumAt(int output, int column, int row, int image) const {
    int sum = 0;
    for (int tap = 0; tap < given.window[0] * given.window[1]; ++tap) {
      const int x = sourceOf(0, column, tap % given.window[0]), y = sourceOf(1, row, tap / given.window[0]);
      if (x < 0 || x >= width || y < 0 || y >= height) continue;
      for (int input = 0; input < given.inputs; ++input)
        sum += source[((image * height + y) * width + x) * given.inputs + input] *
               weights[(tap * given.inputs + input) * given.outputs + output];
    }
    return sum;
  }
};

TEST_P(Convolution, AgreesWithThePlainSums) {
  const auto pair = [](std::array<int, 2> values) { return "int2(" + listed({values[0], values[1]}) + ")"; };
  const auto tensor = [](const std::string& name, const Numbers& sizes) {
    return "auto " + name + " = tensor(" + name + "s, dextents<int, 4>(" + listed(sizes) + "));\n";
  };
  auto* state = pipeline(
      tensorPrelude + "using T = " + given.type + "; using Sum = " + given.sum + ";" +
      "constant constexpr convolution2d_descriptor how(int4(16, 4, 4, 2), int4(" +
      listed({given.isCooperative ? -1 : given.inputs, width, height, images}) + "), " + pair(given.window) +
      ", convolution2d_activation_layout::nhwc, convolution2d_weights_layout::hwio, " + pair(given.strides) + ", " +
      pair(given.dilations) + ", 1, false, convolution2d_descriptor::mode(" + listed({given.isCooperative}) + "));" +
      "kernel void k(device T* as, device T* ws, device Sum* ds, uint3 tile [[threadgroup_position_in_grid]]) {" +
      tensor("a", {given.inputs, width, height, images}) +
      tensor("w", {given.outputs, given.inputs, given.window[0], given.window[1]}) +
      tensor("d", {given.outputs, across, down, images}) + R"(
        convolution2d<how, execution_simdgroups<2>> op;
        op.set_offsets(int2(tile.xy) * 4 * how.strides);
        auto own = w.slice(16 * tile.z, 0, 0, 0);
        auto part = d.slice(16 * tile.z, 4 * tile.x, 4 * tile.y, 0);
        if constexpr (how.conv2d_mode == convolution2d_descriptor::mode::multiply) {
          op.run(a, own, part);
        } else {
          auto sums = op.get_destination_cooperative_tensor<decltype(a), decltype(own), Sum>();
          for (int i = 0; i < sums.get_capacity(); ++i) sums[i] = 16 * tile.z + sums.get_multidimensional_index(i)[0];
          op.run(a, own, sums);
          sums.store(part);
        }
      })");
  Numbers want;
  for (int pixel = 0; pixel < across * down * images; ++pixel)
    for (int output = 0; output < given.outputs; ++output)
      want.push_back(output * given.isCooperative +
                     sumAt(output, pixel % across, pixel / across % down, pixel / across / down));
  MTL::Buffer* out = bufferOf(given.sum, Numbers(want.size(), -999));
  run(state, {bufferOf(given.type, source), bufferOf(given.type, weights), out},
      size((across + 3) / 4 * 64, (down + 3) / 4, (given.outputs + 15) / 16), size(64));
  EXPECT_TRUE(holds(out, given.sum, want));
}

const Case cases[] = {{"ThreeByThree", 20, 24, {3, 3}},
                      {"Pointwise", 16, 16, {1, 1}, {1, 1}, {1, 1}, "char", "int"},
                      {"StridedAndDilated", 3, 18, {4, 2}, {2, 3}, {3, 2}, "float", "float", true},
                      {"NarrowSums", 5, 16, {1, 5}, {1, 2}, {1, 1}, "bfloat", "bfloat", true}};

INSTANTIATE_TEST_SUITE_P(All, Convolution, testing::ValuesIn(cases), testing::PrintToStringParamName());

} // namespace
} // namespace metalloid::test
