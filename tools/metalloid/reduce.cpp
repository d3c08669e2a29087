#include "context.hpp"
#include "progress.hpp"
#include "reductions.hpp"
#include "results.hpp"
#include "timing.hpp"

#include <fmt/format.h>

#include <numeric>
#include <random>

namespace metalloid::command {
namespace {

constexpr int timedRuns = 3;
constexpr float cosineTolerance = 0x1p-12F;
// The kernels count in 32 bits, so a longer array takes several dispatches.
constexpr size_t sliceLength = size_t(1) << 30;

struct Result {
  const char* kernel;
  double seconds, loopSeconds, bytes;
  bool correct;
};

double fastest(const std::function<double()>& run) { return timed(timedRuns, run).least; }

double fastestLoop(const std::function<void()>& loop) {
  return fastest([&] { return wallSeconds(loop); });
}

// Odd, so that dropping or repeating any one changes the sum, and centred on 0, so that the sum fits an int.
std::vector<int> randomValues(size_t count) {
  std::vector<int> values(count);
  std::minstd_rand engine(std::random_device{}());
  std::ranges::generate(values, [&] { return int(engine() % 100) * 2 - 99; });
  return values;
}

class Jobs {
public:
  Jobs(const Context& context, size_t count)
      : context_(context), values_(randomValues(count)), onDevice_(context.upload(std::as_bytes(std::span(values_)))) {}

  Result map() const {
    std::vector<float> wanted(values_.size()), got(values_.size());
    const double loopSeconds = fastestLoop([&] {
      for (size_t i = 0; i < values_.size(); ++i) wanted[i] = std::cos(float(values_[i]));
    });
    const Pipeline pipeline = context_.pipeline("cosines");
    const Buffer results = context_.allocate(onDevice_->length());
    const double seconds = fastest([&] {
      return runSlices([&](size_t offset, uint32_t count) {
        return Dispatch{pipeline, {{onDevice_, offset}, {results, offset}}, {count, 1, 1}, {reductionGroupSize, 1, 1}};
      });
    });
    context_.download(results, std::as_writable_bytes(std::span(got)));
    const bool correct =
        std::ranges::equal(got, wanted, [](float a, float b) { return std::abs(a - b) <= cosineTolerance; });
    return {mapName, seconds, loopSeconds, 2.0 * double(onDevice_->length()), correct};
  }

  Result sum(const Reduction& reduction) {
    if (sumLoopSeconds_ == 0)
      sumLoopSeconds_ = fastestLoop([&] { wantedSum_ = std::accumulate(values_.begin(), values_.end(), 0); });
    const Pipeline pipeline = context_.pipeline(reduction.kernel);
    const Buffer total = context_.allocate(sizeof(int));
    bool correct = true;
    const double seconds = fastest([&] {
      context_.fill(total, 0);
      const double once = runSlices([&](size_t offset, uint32_t count) {
        const size_t threads = reduction.groups(count) * reductionGroupSize;
        return Dispatch{pipeline, {{onDevice_, offset}, total, count}, {threads, 1, 1}, {reductionGroupSize, 1, 1}};
      });
      int got = 0;
      context_.download(total, std::as_writable_bytes(std::span(&got, 1)));
      correct &= got == wantedSum_;
      return once;
    });
    return {reduction.name, seconds, sumLoopSeconds_, double(onDevice_->length()), correct};
  }

private:
  double runSlices(const std::function<Dispatch(size_t offset, uint32_t count)>& dispatch) const {
    double seconds = 0;
    for (size_t first = 0; first < values_.size(); first += sliceLength)
      seconds += context_.run(dispatch(first * sizeof(int), uint32_t(std::min(sliceLength, values_.size() - first))));
    return seconds;
  }

  const Context& context_;
  std::vector<int> values_;
  Buffer onDevice_;
  int wantedSum_ = 0;
  double sumLoopSeconds_ = 0;
};

std::vector<Result> measure(const Context& context, const ReduceOptions& options) {
  const auto wanted = [&](const char* name) { return options.kernel.empty() || options.kernel == name; };
  const bool maps = wanted(mapName);
  context.requireRoom(options.elements, maps ? 2 : 1, maps ? 3 : 1);
  Progress progress(options.kernel.empty() ? 1 + reductions.size() : 1);
  Jobs jobs(context, options.elements);
  std::vector<Result> results;
  if (maps) {
    progress.step(mapName);
    results.push_back(jobs.map());
  }
  for (const Reduction& reduction : reductions) {
    if (!wanted(reduction.name)) continue;
    progress.step(reduction.name);
    results.push_back(jobs.sum(reduction));
  }
  return results;
}

Json jsonOf(const MTL::Device* device, uint64_t elements, const std::vector<Result>& results) {
  Json all{{"device", Metalloid::identifier(device)}, {"name", device->name()->utf8String()}, {"elements", elements}};
  for (const Result& result : results)
    all["kernels"].push_back({{"name", result.kernel},
                              {"seconds", result.seconds},
                              {"loopSeconds", result.loopSeconds},
                              {"bytesPerSecond", result.bytes / result.seconds},
                              {"correct", result.correct}});
  return all;
}

void printTable(const MTL::Device* device, uint64_t elements, const std::vector<Result>& results) {
  constexpr double barWidth = 20;
  const auto rate = [](const Result& result) { return result.bytes / result.seconds / 1e9; };
  const double bestRate = rate(std::ranges::max(results, {}, rate));
  fmt::print("{} random integers on {}\nThe fastest of {} runs, beside a plain loop on one CPU core.\n\n", elements,
             describe(device), timedRuns);
  fmt::print("{:<12}{:>10}{:>10}{:>10}  {:<6}{:>8}\n", "Kernel", "Kernel ms", "Loop ms", "Speed-up", "Result", "GB/s");
  for (const Result& result : results)
    fmt::print("{:<12}{:>10.3f}{:>10.3f}{:>9.2f}x  {:<6}{:>8.1f} {:█<{}}\n", result.kernel, 1e3 * result.seconds,
               1e3 * result.loopSeconds, result.loopSeconds / result.seconds, result.correct ? "ok" : "WRONG",
               rate(result), "", std::clamp(std::lround(barWidth * rate(result) / bestRate), 1L, long(barWidth)));
}

} // namespace

Json reduceResults(const CommonOptions& common, const ReduceOptions& options) {
  const Context context(common.device);
  return jsonOf(context.device(), options.elements, measure(context, options));
}

bool reduce(const CommonOptions& common, const ReduceOptions& options) {
  const Context context(common.device);
  const std::vector<Result> results = measure(context, options);
  if (common.json)
    printJson(jsonOf(context.device(), options.elements, results));
  else
    printTable(context.device(), options.elements, results);
  return std::ranges::all_of(results, &Result::correct);
}

} // namespace metalloid::command
