// Compares the engine with the reference on random kernels, one test for each seed.
//
//   RANDOM_FIRST, RANDOM_COUNT  the seeds; by default a quick slice
//   RANDOM_WITHOUT              features to leave out, with commas between their names
//   RANDOM_SHRINK               how many smaller kernels to try after the first failure
//   RANDOM_SECONDS              how long one kernel may take
//   RANDOM_PRINT=1              prints each kernel before it runs, for a crash
#include "generate.hpp"
#include "patience.h"
#include "print.hpp"
#include "rig.hpp"
#include "shrink.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <nlohmann/json.hpp>

#include <future>
#include <map>
#include <sstream>
#include <thread>

namespace metalloid::test::random {
namespace {

uint64_t setting(const char* name, uint64_t otherwise) {
  const char* text = std::getenv(name);
  return text ? std::stoull(text) : otherwise;
}

const uint64_t firstSeed = setting("RANDOM_FIRST", 0), endSeed = firstSeed + setting("RANDOM_COUNT", 32);

bool isChecked() { return Metalloid::checkMode() != Metalloid::CheckMode::Off; }

// A compiler may or may not flush in `x * 1` or `min(x, y)`, and the reference needs one answer.
const int keepsSubnormals = setenv("METALLOID_SUBNORMALS", "keep", /*overwrite=*/0);

Features featuresLeftOut() {
  Features features;
  // The checker rightly reports these.
  if (isChecked()) features.insert(Feature::StrayStores);
  const char* text = std::getenv("RANDOM_WITHOUT");
  std::istringstream names(text ? text : "");
  for (std::string name; std::getline(names, name, ',');) {
    const auto facts = std::ranges::find(allFeatures, name, &FeatureFacts::name);
    if (facts == allFeatures.end())
      throw std::invalid_argument("RANDOM_WITHOUT names '" + name + "', which is no feature");
    features.insert(facts->feature);
  }
  return features;
}

MTL::DataType dataTypeOf(Scalar scalar) {
  using namespace MTL;
  return std::array{
      DataTypeBool, DataTypeChar, DataTypeUChar, DataTypeShort, DataTypeUShort, DataTypeInt,
      DataTypeUInt, DataTypeLong, DataTypeULong, DataTypeHalf,  DataTypeBFloat, DataTypeFloat}[size_t(scalar)];
}

// The shrinker keeps to one kind, so that it does not wander off to another fault.
struct Fault {
  enum Kind { None, Error, Report, WrongValue } kind = None;
  std::string text;
};

Fault wrongValue(const Trial& trial, size_t id, MTL::Buffer* buffer) {
  const auto* got = static_cast<const unsigned char*>(buffer->contents());
  const std::optional<size_t> at = trial.expected.firstDifference(id, got);
  if (!at) return {};
  const Array& array = trial.kernel.arrays[id];
  if (*at < array.offset) return {Fault::WrongValue, fmt::format("byte {}, before {}, has changed", *at, array.name)};
  const size_t bytes = array.type.bytes(), index = (*at - array.offset) / bytes;
  const auto element = [&](const unsigned char* all) {
    const std::reverse_iterator last(all + array.offset + (index + 1) * bytes);
    return fmt::format("0x{:02x}", fmt::join(last, last + long(bytes), ""));
  };
  return {Fault::WrongValue, fmt::format("{}[{}] is {}, not {}", array.name, index, element(got),
                                         element(trial.expected.bytes[id].data()))};
}

// The kernels have no errors, and earn a warning only by a liberty that the reference saw them take.
Fault falseReport(const Liberties& taken) {
  const std::map<std::string, bool> earned{{"lockstep", taken.lockstep},
                                           {"same value", taken.lockstep},
                                           {"barrier flags", taken.barrierFlags},
                                           {"partial barrier", taken.partialBarrier},
                                           {"skipped barrier", taken.partialBarrier},
                                           {"inactive lane", taken.inactiveLane},
                                           {"misaligned access", taken.casts},
                                           {"overlapping arguments", taken.overlap}};
  for (const auto& report : nlohmann::json::parse(Metalloid::takeCheckReports().json->utf8String()))
    if (const auto kind = earned.find(report.at("kind")); kind == earned.end() || !kind->second)
      return {Fault::Report, report.at("text")};
  return {};
}

// A kernel cannot be stopped, so one that outlives this object's time limit ends the process.
class Watchdog {
public:
  explicit Watchdog(const Kernel& kernel)
      : thread_([&kernel, finished = finished_.get_future()] {
          const std::chrono::seconds limit(setting("RANDOM_SECONDS", patientSeconds(60)));
          if (finished.wait_for(limit) == std::future_status::ready) return;
          fmt::print(stderr, "seed {}: no result in {} s\n{}{}", kernel.seed, limit.count(), prelude,
                     print(kernel).text);
          std::fflush(stdout);
          std::_Exit(EXIT_FAILURE);
        }) {}
  ~Watchdog() { finished_.set_value(); }

private:
  std::promise<void> finished_;
  std::jthread thread_;
};

class RandomKernel : public Rig, public testing::WithParamInterface<uint64_t> {
protected:
  RandomKernel() { Metalloid::setPrintsCheckReports(false); }

  MTL::ComputePipelineState* compile(const Kernel& kernel) {
    const Source source = print(kernel);
    MTL::CompileOptions* options = safeMath();
    options->setFastMathEnabled(kernel.fastMath);
    auto* constants = MTL::FunctionConstantValues::alloc()->init()->autorelease();
    for (size_t index = 0; const Expr& constant : source.functionConstants)
      constants->setConstantValue(&constant.id, dataTypeOf(constant.type.scalar), index++);
    return pipeline(library(prelude + source.text, options), "k", constants);
  }

  // How the engine's results differ from the reference's.
  Fault faultOf(const Trial& trial) {
    const auto scope = NS::TransferPtr(NS::AutoreleasePool::alloc()->init());
    const Kernel& kernel = trial.kernel;
    const auto& [threads, group, parameter] = kernel.launch;
    std::map<size_t, MTL::Buffer*> buffers;
    for (size_t id = 0; id < kernel.arrays.size(); ++id)
      if (!trial.initial[id].empty()) buffers[id] = buffer(trial.initial[id]);
    Fault fault;
    try {
      const Watchdog watchdog(kernel);
      run(compile(kernel), {}, size(threads[0], threads[1], threads[2]), size(group[0], group[1], group[2]),
          [&](MTL::ComputeCommandEncoder* encoder) {
            encoder->setBytes(&parameter, sizeof parameter, 0);
            for (size_t id = 0; id < kernel.arrays.size(); ++id)
              if (const Array& array = kernel.arrays[id]; array.isBuffer())
                encoder->setBuffer(buffers.at(array.storage), array.offset, id + 1);
          });
    } catch (const std::exception& error) {
      fault = {Fault::Error, error.what()};
    }
    if (Fault report = falseReport(trial.expected.liberties); report.kind) return report;
    for (const auto& [id, result] : buffers)
      if (!fault.kind) fault = wrongValue(trial, id, result);
    return fault;
  }
};

TEST_P(RandomKernel, MatchesTheReference) {
  const Trial trial = generate(GetParam(), featuresLeftOut());
  if (setting("RANDOM_PRINT", 0)) fmt::print(stderr, "// seed {}\n{}{}", GetParam(), prelude, print(trial.kernel).text);
  const Fault found = faultOf(trial);
  if (!found.kind) return;
  ADD_FAILURE() << "seed " << GetParam() << ": " << found.text << '\n' << prelude << print(trial.kernel).text;

  static uint64_t attempts = setting("RANDOM_SHRINK", 300);
  if (attempts == 0) return;
  const auto fails = [&](const Trial& smaller) { return faultOf(smaller).kind == found.kind; };
  const Trial smallest = shrink(trial, fails, unsigned(std::exchange(attempts, 0)));
  ADD_FAILURE() << "seed " << GetParam() << ", shrunk: " << faultOf(smallest).text << '\n'
                << prelude << print(smallest.kernel).text;
}

INSTANTIATE_TEST_SUITE_P(Seed, RandomKernel, testing::Range(firstSeed, endSeed), testing::PrintToStringParamName());

} // namespace
} // namespace metalloid::test::random
