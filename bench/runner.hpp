// A job, and the things that can run one: Metalloid and its peers.
#pragma once

#include <array>
#include <cstdint>
#include <functional>
#include <memory>
#include <span>
#include <string>
#include <vector>

namespace metalloid::bench {

// A kernel's arguments are the inputs, the output and the words, in that order.
struct Job {
  std::string kernel;
  std::array<size_t, 2> threads{};
  std::array<size_t, 2> groupSize{};
  std::vector<std::span<const std::byte>> inputs;
  size_t outputBytes = 0;
  std::vector<uint32_t> words;
  bool accumulates = false; // the output must be zeroed before every run
  bool sumsIntegers = false;
  std::function<void(void* output)> loop; // the same job for OpenMP, if there is one
  std::function<bool(const void* output)> check;
};

class Runner {
public:
  virtual ~Runner() = default;

  virtual std::string name() const = 0;
  // Whether it compiles the kernel that Metalloid does, rather than doing the job its own way.
  virtual bool runsSameKernel() const { return true; }
  virtual bool offers(const Job& job) const = 0;
  // Returns the seconds of the fastest run, and leaves the last run's results in `output`.
  virtual double run(const Job& job, std::span<std::byte> output) = 0;
};

using Runners = std::vector<std::unique_ptr<Runner>>;

// The least of what `run` returns, in several calls after one that is not counted.
double fastest(const std::function<double()>& run);

// Likewise, and has `fill` set each byte of the job's output whenever that is due.
double fastestRun(const Job& job, const std::function<void(uint8_t)>& fill, const std::function<double()>& run);

double wallSeconds(const std::function<void()>& work);

std::unique_ptr<Runner> openmpRunner();
// One for each OpenCL platform that has a CPU device.
Runners openclRunners();
// nvcc's kernels and CUB on the GPU with this index; none if the program was built without nvcc.
Runners cudaRunners(int ordinal);

} // namespace metalloid::bench
