#include "cuda.hpp"
#include "runner.hpp"

#include <cub/device/device_reduce.cuh>

#include <map>

namespace kernels {
#include "kernels/dialect.h"
#include "kernels/sizes.h"

#include "kernels/common.h"
#include "kernels/twins.h"

#define ENTRY(name) {#name, reinterpret_cast<const void*>(name)}
const std::map<std::string, const void*> byName{
    ENTRY(scale),   ENTRY(cosine),  ENTRY(mandelbrot), ENTRY(tiled_product), ENTRY(softmax),
    ENTRY(matvec4), ENTRY(stencil), ENTRY(histogram),  ENTRY(nbody),         ENTRY(stream_triad),
    ENTRY(reduce1), ENTRY(reduce2), ENTRY(reduce3),    ENTRY(reduce4)};
} // namespace kernels

namespace metalloid::bench {
namespace {

using cuda::require;

class CudaRunner : public Runner {
public:
  explicit CudaRunner(int ordinal) : ordinal_(ordinal) {}

  double run(const Job& job, std::span<std::byte> output) final {
    require(cudaSetDevice(ordinal_));
    std::vector<cuda::Memory> memory;
    std::vector<void*> buffers;
    for (const auto& input : job.inputs) {
      buffers.push_back(memory.emplace_back(cuda::allocate(input.size())).get());
      require(cudaMemcpy(buffers.back(), input.data(), input.size(), cudaMemcpyHostToDevice));
    }
    buffers.push_back(memory.emplace_back(cuda::allocate(output.size())).get());
    const auto fill = [&](uint8_t value) {
      require(cudaMemset(buffers.back(), value, output.size()));
      require(cudaDeviceSynchronize());
    };
    const auto launch = prepare(job, buffers);
    const double seconds = fastestRun(job, fill, [&] { return cuda::deviceSeconds(launch); });
    require(cudaMemcpy(output.data(), buffers.back(), output.size(), cudaMemcpyDeviceToHost));
    return seconds;
  }

private:
  // Returns what launches the job on these inputs and output.
  virtual std::function<void()> prepare(const Job& job, std::vector<void*>& buffers) = 0;

  int ordinal_;
};

class NvccRunner final : public CudaRunner {
public:
  using CudaRunner::CudaRunner;

  std::string name() const override { return "nvcc"; }
  bool offers(const Job& job) const override { return kernels::byName.contains(job.kernel); }

private:
  std::function<void()> prepare(const Job& job, std::vector<void*>& buffers) override {
    std::vector<void*> arguments;
    for (void*& buffer : buffers) arguments.push_back(&buffer);
    for (const uint32_t& word : job.words) arguments.push_back(const_cast<uint32_t*>(&word));
    const dim3 block(job.groupSize[0], job.groupSize[1]), grid(job.threads[0] / block.x, job.threads[1] / block.y);
    return [=, kernel = kernels::byName.at(job.kernel)]() mutable {
      require(cudaLaunchKernel(kernel, grid, block, arguments.data()));
    };
  }
};

class CubRunner final : public CudaRunner {
public:
  using CudaRunner::CudaRunner;

  std::string name() const override { return "cub"; }
  bool runsSameKernel() const override { return false; }
  bool offers(const Job& job) const override { return job.sumsIntegers; }

private:
  std::function<void()> prepare(const Job& job, std::vector<void*>& buffers) override {
    const auto sum = [this, values = static_cast<const int*>(buffers[0]), total = static_cast<int*>(buffers[1]),
                      count = int(job.inputs[0].size() / sizeof(int))] {
      require(cub::DeviceReduce::Sum(scratch_.get(), scratchBytes_, values, total, count));
    };
    // With no scratch memory, CUB only says how much it needs.
    scratch_.reset();
    sum();
    scratch_ = cuda::allocate(scratchBytes_);
    return sum;
  }

  cuda::Memory scratch_{nullptr, cudaFree};
  size_t scratchBytes_ = 0;
};

} // namespace

Runners cudaRunners(int ordinal) {
  Runners runners;
  runners.push_back(std::make_unique<NvccRunner>(ordinal));
  runners.push_back(std::make_unique<CubRunner>(ordinal));
  return runners;
}

} // namespace metalloid::bench
