#include "host_peers.hpp"

#include "cuda.hpp"
#include "runner.hpp"

namespace metalloid::bench {
namespace {

__global__ void nothing() {}

__global__ void twice(const float4* in, float4* out) {
  const unsigned i = blockIdx.x * blockDim.x + threadIdx.x;
  const float4 x = in[i];
  out[i] = {2 * x.x, 2 * x.y, 2 * x.z, 2 * x.w};
}

} // namespace

std::optional<double> cudaEmptyLaunches(int ordinal, int launches, int repeats) {
  cuda::require(cudaSetDevice(ordinal));
  const auto run = [&] {
    for (int repeat = 0; repeat < repeats; ++repeat) {
      for (int launch = 0; launch < launches; ++launch) nothing<<<1, 1>>>();
      cuda::require(cudaStreamSynchronize(nullptr));
    }
  };
  return fastest([&] { return wallSeconds(run) / repeats; });
}

std::optional<double> cudaRoundTrip(int ordinal, size_t count, const std::function<void(float*)>& write,
                                    const std::function<void(const float*)>& read) {
  cuda::require(cudaSetDevice(ordinal));
  const size_t bytes = count * sizeof(float);
  std::vector<float> input(count), output(count);
  const cuda::Memory in = cuda::allocate(bytes), out = cuda::allocate(bytes);
  const auto run = [&] {
    write(input.data());
    cuda::require(cudaMemcpy(in.get(), input.data(), bytes, cudaMemcpyHostToDevice));
    twice<<<count / 4 / 256, 256>>>(static_cast<const float4*>(in.get()), static_cast<float4*>(out.get()));
    cuda::require(cudaMemcpy(output.data(), out.get(), bytes, cudaMemcpyDeviceToHost));
    read(output.data());
  };
  return fastest([&] { return wallSeconds(run); });
}

} // namespace metalloid::bench
