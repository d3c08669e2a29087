#include "../cuda.hpp"
#include "../runner.hpp"
#include "filters.hpp"

#include <algorithm>

namespace metalloid::bench {
namespace {

struct Transform {
  __device__ static float4 at(cudaTextureObject_t in, float x, float y) {
    const float4 c = tex2D<float4>(in, x, y);
    return {0.393F * c.x + 0.769F * c.y + 0.189F * c.z, 0.349F * c.x + 0.686F * c.y + 0.168F * c.z,
            0.272F * c.x + 0.534F * c.y + 0.131F * c.z, c.w};
  }
};

struct Blur {
  __device__ static float4 at(cudaTextureObject_t in, float x, float y) {
    constexpr float weights[] = {0.0625F, 0.25F, 0.375F, 0.25F, 0.0625F};
    float4 sum{};
    for (int down = 0; down < 5; ++down)
      for (int right = 0; right < 5; ++right) {
        const float4 c = tex2D<float4>(in, x + float(right - 2), y + float(down - 2));
        const float weight = weights[right] * weights[down];
        sum = {sum.x + weight * c.x, sum.y + weight * c.y, sum.z + weight * c.z, sum.w + weight * c.w};
      }
    return sum;
  }
};

struct Warp {
  __device__ static float4 at(cudaTextureObject_t in, float x, float y) {
    const float u = x * (1.0F / imageWidth) - 0.5F, v = y * (1.0F / imageHeight) - 0.5F;
    return tex2D<float4>(in, 0.9F * u - 0.1F * v + 0.5F, 0.3F * u + 0.9F * v + 0.5F);
  }
};

__device__ unsigned byteOf(float x) { return __float_as_uint(fmaf(__saturatef(x), 255, 0x1p23F)); }

template <class Pixel> __global__ void apply(cudaTextureObject_t in, unsigned* out) {
  const unsigned x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y;
  const float4 c = Pixel::at(in, float(x) + 0.5F, float(y) + 0.5F);
  out[y * unsigned(imageWidth) + x] =
      __byte_perm(__byte_perm(byteOf(c.x), byteOf(c.y), 0x40), __byte_perm(byteOf(c.z), byteOf(c.w), 0x40), 0x5410);
}

} // namespace

std::optional<double> cudaFilter(int ordinal, const Filter& filter) {
  using cuda::require;
  require(cudaSetDevice(ordinal));
  constexpr size_t rowBytes = imageWidth * sizeof(uint32_t);
  const cudaChannelFormatDesc channels = cudaCreateChannelDesc<uchar4>();
  cudaResourceDesc image{.resType = cudaResourceTypeArray};
  require(cudaMallocArray(&image.res.array.array, &channels, imageWidth, imageHeight));
  require(cudaMemcpy2DToArray(image.res.array.array, 0, 0, filter.input.data(), rowBytes, rowBytes, imageHeight,
                              cudaMemcpyHostToDevice));
  const bool warps = filter.kernel == "warp";
  cudaTextureDesc sampler{.addressMode = {cudaAddressModeClamp, cudaAddressModeClamp},
                          .filterMode = warps ? cudaFilterModeLinear : cudaFilterModePoint,
                          .readMode = cudaReadModeNormalizedFloat};
  sampler.normalizedCoords = warps;
  cudaTextureObject_t in = 0;
  require(cudaCreateTextureObject(&in, &image, &sampler, nullptr));
  const cuda::Memory out = cuda::allocate(filter.output.size_bytes());

  const auto kernel = warps ? apply<Warp> : filter.kernel == "blur" ? apply<Blur> : apply<Transform>;
  double seconds = INFINITY;
  for (const auto& size : imageGroupSizes) {
    const dim3 block(size[0], size[1]), grid(imageWidth / size[0], imageHeight / size[1]);
    const auto launch = [&] { kernel<<<grid, block>>>(in, static_cast<unsigned*>(out.get())); };
    seconds = std::min(seconds, fastest([&] { return cuda::deviceSeconds(launch); }));
  }
  require(cudaMemcpy(filter.output.data(), out.get(), filter.output.size_bytes(), cudaMemcpyDeviceToHost));
  require(cudaDestroyTextureObject(in));
  require(cudaFreeArray(image.res.array.array));
  return seconds;
}

} // namespace metalloid::bench
