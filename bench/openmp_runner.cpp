#include "runner.hpp"

#include <cstring>

namespace metalloid::bench {
namespace {

class OpenMPRunner final : public Runner {
public:
  std::string name() const override { return "openmp"; }
  bool runsSameKernel() const override { return false; }
  bool offers(const Job& job) const override { return bool(job.loop); }

  double run(const Job& job, std::span<std::byte> output) override {
    return fastestRun(
        job, [&](uint8_t value) { std::memset(output.data(), value, output.size()); },
        [&] { return wallSeconds([&] { job.loop(output.data()); }); });
  }
};

} // namespace

std::unique_ptr<Runner> openmpRunner() { return std::make_unique<OpenMPRunner>(); }

} // namespace metalloid::bench
