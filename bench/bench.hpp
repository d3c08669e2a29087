// The frame: a benchmark registers itself by name, and adds a row to the report of each device.
#pragma once

#include "context.hpp"
#include "report.hpp"
#include "runner.hpp"

namespace metalloid::bench {

struct Options {
  std::vector<std::string> peers; // all, if empty
  std::string reductions;         // MSL source to take reduce1 to reduce4 from, instead of the command's
};

// The benchmarks of one device.
class Bench {
public:
  Bench(const std::string& deviceName, const Options& options);

  const command::Context& context() const { return context_; }
  bool onGPU() const { return Metalloid::kind(context_.device()) != Metalloid::DeviceKind::CPU; }
  int gpuOrdinal() const;
  // Jobs are larger on a GPU, to fill it.
  size_t size(size_t cpu, size_t gpu) const { return onGPU() ? gpu : cpu; }
  bool wants(const std::string& peer) const;

  // Runs and checks the job on Metalloid and on each peer that offers it.
  std::vector<Timing> compare(const Job& job);

private:
  command::Context context_;
  const Options& options_;
  Runners runners_;
};

// A static object of this type adds a benchmark. `run` gives a row with no timings on a device that it does not apply
// to.
struct Benchmark {
  Benchmark(std::string name, std::function<Row(Bench&)> run);

  static const std::vector<const Benchmark*>& all();

  std::string name;
  std::function<Row(Bench&)> run;
};

std::unique_ptr<Runner> metalRunner(const command::Context& context, const std::string& reductions);

} // namespace metalloid::bench
