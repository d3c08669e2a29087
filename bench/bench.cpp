#include "bench.hpp"

#include "data.hpp"

#include <QuartzCore/QuartzCore.hpp>

#include <algorithm>

namespace metalloid::bench {
namespace {

constexpr int leastRuns = 5, mostRuns = 30;
constexpr double enoughSeconds = 0.3;

std::vector<const Benchmark*>& registry() {
  static std::vector<const Benchmark*> benchmarks;
  return benchmarks;
}

Runners peersOf(const Bench& bench) {
  if (bench.onGPU()) return cudaRunners(bench.gpuOrdinal());
  Runners peers = openclRunners();
  peers.push_back(openmpRunner());
  return peers;
}

} // namespace

double wallSeconds(const std::function<void()>& work) {
  const double start = CACurrentMediaTime();
  work();
  return CACurrentMediaTime() - start;
}

double fastest(const std::function<double()>& run) {
  run();
  double best = run(), total = best;
  for (int runs = 1; runs < leastRuns || (runs < mostRuns && total < enoughSeconds); ++runs) {
    const double seconds = run();
    best = std::min(best, seconds);
    total += seconds;
  }
  return best;
}

double fastestRun(const Job& job, const std::function<void(uint8_t)>& fill, const std::function<double()>& run) {
  // An element that a kernel skips stays a NaN.
  fill(0xFF);
  return fastest([&] {
    if (job.accumulates) fill(0);
    return run();
  });
}

Benchmark::Benchmark(std::string name, std::function<Row(Bench&)> run) : name(std::move(name)), run(std::move(run)) {
  registry().push_back(this);
}

const std::vector<const Benchmark*>& Benchmark::all() { return registry(); }

Bench::Bench(const std::string& deviceName, const Options& options) : context_(deviceName), options_(options) {
  runners_.push_back(metalRunner(context_, options.reductions));
  for (auto& peer : peersOf(*this))
    if (wants(peer->name())) runners_.push_back(std::move(peer));
}

int Bench::gpuOrdinal() const {
  const std::string name = Metalloid::identifier(context_.device());
  return std::stoi(name.substr(name.find(':') + 1));
}

bool Bench::wants(const std::string& peer) const {
  return options_.peers.empty() || std::ranges::count(options_.peers, peer) > 0;
}

std::vector<Timing> Bench::compare(const Job& job) {
  const std::span<std::byte> output = outputSpace(job.outputBytes);
  std::vector<Timing> timings;
  for (const auto& runner : runners_) {
    if (!runner->offers(job)) continue;
    restOpenMP();
    const double seconds = runner->run(job, output);
    timings.push_back({runner->name(), seconds, job.check(output.data()), runner->runsSameKernel()});
  }
  return timings;
}

} // namespace metalloid::bench
