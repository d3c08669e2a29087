#include "context.hpp"
#include "progress.hpp"
#include "results.hpp"
#include "text.hpp"
#include "timing.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

namespace metalloid::command {
namespace {

// A round makes b = 3a, c = 4a and then a = -a, all exactly, so no number of rounds overflows or drifts.
constexpr float scaleScalar = 3, triadScalar = -1;
constexpr float tolerance = 1e-6F;
constexpr size_t groupSize = 256;

struct Step {
  const char* name;
  double bytes;
  Dispatch dispatch;
  Timing timing;

  double bestRate() const { return bytes / timing.least; }
};

class Stream {
public:
  Stream(const Context& context, const StreamOptions& options)
      : context_(context), elements_(options.elements / 4 * 4), times_(options.times),
        peak_(Metalloid::peakBandwidth(context.device())) {
    context.requireRoom(elements_, 3, 0);
    for (Buffer* array : {&a_, &b_, &c_}) *array = context.allocate(elements_ * sizeof(float));
    steps_ = {{"Copy", 2 * arrayBytes(), dispatch("stream_copy", {a_, c_})},
              {"Scale", 2 * arrayBytes(), dispatch("stream_scale", {c_, b_, scaleScalar})},
              {"Add", 3 * arrayBytes(), dispatch("stream_add", {a_, b_, c_})},
              {"Triad", 3 * arrayBytes(), dispatch("stream_triad", {b_, c_, a_, triadScalar})}};
  }

  bool measure() {
    Progress progress(steps_.size() * (times_ + 1));
    context_.run(dispatch("stream_fill", {a_}));
    for (uint64_t round = 0; round <= times_; ++round)
      for (Step& step : steps_) {
        progress.step(step.name);
        const double seconds = context_.run(step.dispatch);
        if (round > 0) step.timing.add(seconds);
      }
    const float signBeforeLastRound = times_ % 2 ? -1 : 1;
    check("a", a_, -signBeforeLastRound);
    check("b", b_, scaleScalar * signBeforeLastRound);
    check("c", c_, (1 + scaleScalar) * signBeforeLastRound);
    return wrongArrays_.empty();
  }

  Json json() const {
    auto kernels = Json::array();
    for (const Step& step : steps_) {
      kernels.push_back({{"name", step.name},
                         {"bestMBPerSecond", step.bestRate() / 1e6},
                         {"averageSeconds", step.timing.mean()},
                         {"minSeconds", step.timing.least},
                         {"maxSeconds", step.timing.most}});
      if (peak_ > 0) kernels.back()["shareOfPeak"] = step.bestRate() / peak_;
    }
    return {{"device", Metalloid::identifier(context_.device())},
            {"name", context_.device()->name()->utf8String()},
            {"elements", elements_},
            {"times", times_},
            {"kernels", kernels},
            {"correct", wrongArrays_.empty()}};
  }

  void printTable() const {
    const MTL::Device* device = context_.device();
    fmt::print("Metalloid {} on {}\n", Metalloid::version(), describe(device));
    fmt::print("Recommended working set {}, max buffer length {}, unified memory: {}\n",
               bytesAsText(double(device->recommendedMaxWorkingSetSize())),
               bytesAsText(double(device->maxBufferLength())), yesOrNo(device->hasUnifiedMemory()));
    fmt::print("3 arrays of {} floats of 4 bytes: {} each, {} in all\n", elements_, bytesAsText(arrayBytes()),
               bytesAsText(3 * arrayBytes()));
    fmt::print("Timed runs of each kernel, after one warm-up: {}. The rate is the fastest run's.\n\n", times_);
    fmt::print("{:<6}{:>13}{:>12}{:>12}{:>12}{}\n", "Kernel", "Best MB/s", "Average s", "Min s", "Max s",
               peak_ > 0 ? "  Of peak" : "");
    for (const Step& step : steps_)
      fmt::print("{:<6}{:>13.1f}{:>12.6f}{:>12.6f}{:>12.6f}{}\n", step.name, step.bestRate() / 1e6, step.timing.mean(),
                 step.timing.least, step.timing.most,
                 peak_ > 0 ? fmt::format("{:>8.1f}%", 100 * step.bestRate() / peak_) : "");
    if (wrongArrays_.empty())
      fmt::print("\nValidated on the device: every element is within {:g} of its value.\n", tolerance);
    else
      fmt::print("\nWRONG: elements of {} are off by {:g} or more.\n", fmt::join(wrongArrays_, ", "), tolerance);
  }

private:
  double arrayBytes() const { return double(elements_ * sizeof(float)); }

  Dispatch dispatch(const char* kernel, std::vector<Argument> arguments) const {
    return {context_.pipeline(kernel), std::move(arguments), {elements_ / 4, 1, 1}, {groupSize, 1, 1}};
  }

  void check(const char* name, const Buffer& array, float factor) {
    uint32_t wrong = 0;
    const Buffer flag = context_.allocate(sizeof wrong);
    context_.run(dispatch("stream_check", {array, flag, factor, tolerance}));
    context_.download(flag, std::as_writable_bytes(std::span(&wrong, 1)));
    if (wrong) wrongArrays_.push_back(name);
  }

  const Context& context_;
  uint64_t elements_, times_;
  double peak_;
  Buffer a_, b_, c_;
  std::vector<Step> steps_;
  std::vector<const char*> wrongArrays_;
};

} // namespace

Json streamResults(const CommonOptions& common, const StreamOptions& options) {
  const Context context(common.device);
  Stream benchmark(context, options);
  benchmark.measure();
  return benchmark.json();
}

bool stream(const CommonOptions& common, const StreamOptions& options) {
  const Context context(common.device);
  Stream benchmark(context, options);
  const bool correct = benchmark.measure();
  common.json ? printJson(benchmark.json()) : benchmark.printTable();
  return correct;
}

} // namespace metalloid::command
