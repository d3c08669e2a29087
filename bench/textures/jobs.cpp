// Image filters, beside OpenCL's images and CUDA's texture objects.
#include "../jobs.hpp"
#include "../opencl.hpp"
#include "filters.hpp"

#include <cmath>

namespace metalloid::bench {
namespace {

constexpr const char* openclFilters = R"(
  kernel void transform(read_only image2d_t in, write_only image2d_t out) {
    const int2 at = (int2)(get_global_id(0), get_global_id(1));
    const float4 c = read_imagef(in, at);
    write_imagef(out, at, (float4)(dot(c.xyz, (float3)(0.393f, 0.769f, 0.189f)), dot(c.xyz, (float3)(0.349f, 0.686f, 0.168f)),
                                   dot(c.xyz, (float3)(0.272f, 0.534f, 0.131f)), c.w));
  }
  kernel void blur(read_only image2d_t in, write_only image2d_t out) {
    const sampler_t nearest = CLK_NORMALIZED_COORDS_FALSE | CLK_ADDRESS_CLAMP_TO_EDGE | CLK_FILTER_NEAREST;
    const float weights[] = {0.0625f, 0.25f, 0.375f, 0.25f, 0.0625f};
    const int2 at = (int2)(get_global_id(0), get_global_id(1));
    float4 sum = 0;
    for (int y = 0; y < 5; ++y)
      for (int x = 0; x < 5; ++x) sum += weights[x] * weights[y] * read_imagef(in, nearest, at + (int2)(x - 2, y - 2));
    write_imagef(out, at, sum);
  }
  kernel void warp(read_only image2d_t in, write_only image2d_t out) {
    const sampler_t linear = CLK_NORMALIZED_COORDS_TRUE | CLK_ADDRESS_CLAMP_TO_EDGE | CLK_FILTER_LINEAR;
    const int2 at = (int2)(get_global_id(0), get_global_id(1));
    const float2 p = (convert_float2(at) + 0.5f) * (float2)(1.0f / 3840, 1.0f / 2160) - 0.5f;
    write_imagef(out, at, read_imagef(in, linear, (float2)(0.9f * p.x - 0.1f * p.y, 0.3f * p.x + 0.9f * p.y) + 0.5f));
  })";

double metalloidFilter(const Bench& bench, const Filter& filter) {
  const command::Context& context = bench.context();
  auto* descriptor =
      MTL::TextureDescriptor::texture2DDescriptor(MTL::PixelFormatRGBA8Unorm, imageWidth, imageHeight, false);
  descriptor->setUsage(MTL::TextureUsageShaderRead | MTL::TextureUsageShaderWrite);
  const auto in = NS::TransferPtr(context.device()->newTexture(descriptor)),
             out = NS::TransferPtr(context.device()->newTexture(descriptor));
  const MTL::Region whole(0, 0, imageWidth, imageHeight);
  in->replaceRegion(whole, 0, filter.input.data(), imageWidth * sizeof(uint32_t));
  const command::Pipeline pipeline = context.pipeline(filter.kernel);
  double seconds = INFINITY;
  for (const auto& [width, height] : imageGroupSizes) {
    const auto run = [&] {
      return context.submit([&](MTL::CommandBuffer* commands) {
        MTL::ComputeCommandEncoder* encoder = commands->computeCommandEncoder();
        encoder->setComputePipelineState(pipeline.get());
        encoder->setTexture(in.get(), 0);
        encoder->setTexture(out.get(), 1);
        encoder->dispatchThreads({imageWidth, imageHeight, 1}, {width, height, 1});
        encoder->endEncoding();
      });
    };
    seconds = std::min(seconds, fastest([&] { return bench.onGPU() ? run() : wallSeconds(run); }));
  }
  out->getBytes(filter.output.data(), imageWidth * sizeof(uint32_t), whole, 0);
  return seconds;
}

double openclFilter(const cl::Device& device, const Filter& filter) {
  const cl::Context context(device);
  const cl::CommandQueue queue(context, device);
  const cl::ImageFormat format(CL_RGBA, CL_UNORM_INT8);
  const cl::Image2D in(context, CL_MEM_READ_ONLY, format, imageWidth, imageHeight),
      out(context, CL_MEM_WRITE_ONLY, format, imageWidth, imageHeight);
  const std::array<size_t, 3> origin{}, whole{imageWidth, imageHeight, 1};
  queue.enqueueWriteImage(in, CL_TRUE, origin, whole, 0, 0, filter.input.data());
  cl::Kernel kernel(buildOpenCL(context, openclFilters), filter.kernel.c_str());
  kernel.setArg(0, in);
  kernel.setArg(1, out);
  double seconds = INFINITY;
  for (const auto& [width, height] : imageGroupSizes) {
    const auto run = [&] {
      queue.enqueueNDRangeKernel(kernel, cl::NullRange, {imageWidth, imageHeight}, {width, height});
      queue.finish();
    };
    seconds = std::min(seconds, fastest([&] { return wallSeconds(run); }));
  }
  queue.enqueueReadImage(out, CL_TRUE, origin, whole, 0, 0, filter.output.data());
  return seconds;
}

// One channel of the input, from 0 to 255, with its edges drawn out.
using Channel = std::function<double(double x, double y, int channel)>;
using Reference = double (*)(const Channel& in, double x, double y, int channel);

double transformed(const Channel& in, double x, double y, int channel) {
  constexpr double rows[][4] = {{0.393, 0.769, 0.189}, {0.349, 0.686, 0.168}, {0.272, 0.534, 0.131}, {0, 0, 0, 1}};
  double sum = 0;
  for (int each = 0; each < 4; ++each) sum += rows[channel][each] * in(x, y, each);
  return std::min(sum, 255.0);
}

double blurred(const Channel& in, double x, double y, int channel) {
  constexpr double weights[] = {0.0625, 0.25, 0.375, 0.25, 0.0625};
  double sum = 0;
  for (int down = 0; down < 5; ++down)
    for (int right = 0; right < 5; ++right)
      sum += weights[right] * weights[down] * in(x + right - 2, y + down - 2, channel);
  return sum;
}

double warped(const Channel& in, double x, double y, int channel) {
  const double u = (x + 0.5) / imageWidth - 0.5, v = (y + 0.5) / imageHeight - 0.5;
  const double across = (0.9 * u - 0.1 * v + 0.5) * imageWidth - 0.5,
               down = (0.3 * u + 0.9 * v + 0.5) * imageHeight - 0.5;
  const double left = std::floor(across), top = std::floor(down);
  const auto inRow = [&](double row) {
    return std::lerp(in(left, row, channel), in(left + 1, row, channel), across - left);
  };
  return std::lerp(inRow(top), inRow(top + 1), down - top);
}

// Weights of 8 bits may move a result by more than a step.
bool isRight(const Filter& filter, Reference reference) {
  constexpr size_t stride = 97;
  const Channel in = [&](double x, double y, int channel) {
    const auto row = size_t(std::clamp<double>(y, 0, imageHeight - 1)),
               column = size_t(std::clamp<double>(x, 0, imageWidth - 1));
    return filter.input[row * imageWidth + column] >> 8 * channel & 255;
  };
  for (size_t index = 0; index < filter.output.size(); index += stride)
    for (int channel = 0; channel < 4; ++channel) {
      const size_t x = index % imageWidth, y = index / imageWidth;
      if (std::abs((filter.output[index] >> 8 * channel & 255) - reference(in, double(x), double(y), channel)) > 2)
        return false;
    }
  return true;
}

Row compare(const Bench& bench, const std::string& kernel, Reference reference) {
  std::vector<uint32_t> output(imageWidth * imageHeight);
  const Filter filter{kernel, randomWords(output.size()), output};
  Row row{fmt::format("{} x {}", imageWidth, imageHeight), {double(output.size()) / 1e9, "Gpixel"}};
  const auto add = [&](const std::string& runner, double seconds) {
    row.timings.push_back({runner, seconds, isRight(filter, reference), true});
    std::ranges::fill(output, 0);
  };
  add("metalloid", metalloidFilter(bench, filter));
  if (!bench.onGPU()) {
    for (const auto& [name, device] : openclDevices())
      if (bench.wants(name)) add(name, openclFilter(device, filter));
  } else if (const auto seconds = bench.wants("nvcc") ? cudaFilter(bench.gpuOrdinal(), filter) : std::nullopt) {
    add("nvcc", *seconds);
  }
  return row;
}

const Benchmark transform("textures/transform", [](Bench& bench) { return compare(bench, "transform", transformed); });
const Benchmark blur("textures/blur", [](Bench& bench) { return compare(bench, "blur", blurred); });
const Benchmark warp("textures/warp", [](Bench& bench) { return compare(bench, "warp", warped); });

} // namespace
} // namespace metalloid::bench
