// Compares the engine with the reference on random kernels, one test for each seed.
//
//   RANDOM_FIRST, RANDOM_COUNT  the seeds; by default a quick slice
//   RANDOM_SHRINK               how many smaller kernels to try after the first failure
//   RANDOM_PRINT=1              prints each kernel before it runs, for a crash or a hang
#include "generate.hpp"
#include "print.hpp"
#include "rig.hpp"
#include "shrink.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <map>

namespace metalloid::test::random {
namespace {

uint64_t setting(const char* name, uint64_t otherwise) {
  const char* text = std::getenv(name);
  return text ? std::stoull(text) : otherwise;
}

const uint64_t firstSeed = setting("RANDOM_FIRST", 0), endSeed = firstSeed + setting("RANDOM_COUNT", 32);
constexpr uint64_t kernelsPerLibrary = 8;

// Empty if there is none.
std::string firstDifference(const Array& array, const std::vector<unsigned char>& got,
                            const std::vector<unsigned char>& want) {
  const auto at = std::ranges::mismatch(got, want).in1;
  if (at == got.end()) return {};
  const long bytes = facts(array.type).bytes, index = (at - got.begin()) / bytes;
  const auto element = [&](const auto& all) {
    return std::vector(all.rend() - (index + 1) * bytes, all.rend() - index * bytes);
  };
  return fmt::format("{}[{}] is 0x{:02x}, not 0x{:02x}", array.name, index, fmt::join(element(got), ""),
                     fmt::join(element(want), ""));
}

class RandomKernel : public Rig, public testing::WithParamInterface<uint64_t> {
protected:
  struct Batch {
    std::map<uint64_t, Trial> trials;
    NS::SharedPtr<MTL::Library> library;
  };

  const Batch& batchFrom(uint64_t seed) {
    static Batch batch;
    if (batch.trials.contains(seed)) return batch;
    Batch next;
    std::string source = prelude;
    for (uint64_t each = seed; each < std::min(seed + kernelsPerLibrary, endSeed); ++each)
      source += print(next.trials.emplace(each, generate(each)).first->second.kernel);
    next.library = NS::RetainPtr(compile(source));
    return batch = std::move(next);
  }

  MTL::Library* compile(const std::string& source) {
    return library(source, MTL::CompileOptions::alloc()->init()->autorelease());
  }

  // How the engine's results differ from the reference's; empty if they do not.
  std::string fault(const Trial& trial, MTL::Library* compiled) {
    const auto scope = NS::TransferPtr(NS::AutoreleasePool::alloc()->init());
    const Kernel& kernel = trial.kernel;
    const auto& [threads, group, parameter] = kernel.launch;
    std::map<size_t, MTL::Buffer*> buffers;
    for (size_t id = 0; id < kernel.arrays.size(); ++id)
      if (!trial.initial[id].empty()) buffers[id] = buffer(trial.initial[id]);
    try {
      run(pipeline(compiled, kernel.name()), {}, size(threads[0], threads[1], threads[2]),
          size(group[0], group[1], group[2]), [&](MTL::ComputeCommandEncoder* encoder) {
            encoder->setBytes(&parameter, sizeof parameter, 0);
            for (size_t id = 0; id < kernel.arrays.size(); ++id)
              if (kernel.arrays[id].isBuffer()) encoder->setBuffer(buffers.at(kernel.arrays[id].storage), 0, id + 1);
          });
    } catch (const std::exception& error) {
      return error.what();
    }
    for (const auto& [id, result] : buffers)
      if (auto text = firstDifference(kernel.arrays[id], read<unsigned char>(result), trial.expected[id]);
          !text.empty())
        return text;
    return {};
  }

  std::string faultAlone(const Trial& trial) { return fault(trial, compile(prelude + print(trial.kernel))); }
};

TEST_P(RandomKernel, MatchesTheReference) {
  const Batch& batch = batchFrom(GetParam());
  const Trial& trial = batch.trials.at(GetParam());
  if (setting("RANDOM_PRINT", 0)) fmt::print(stderr, "{}{}", prelude, print(trial.kernel));
  const std::string found = fault(trial, batch.library.get());
  if (found.empty()) return;
  ADD_FAILURE() << "seed " << GetParam() << ": " << found << '\n' << prelude << print(trial.kernel);

  static uint64_t attempts = setting("RANDOM_SHRINK", 200);
  if (attempts == 0) return;
  const auto fails = [&](const Trial& smaller) { return !faultAlone(smaller).empty(); };
  const Trial smallest = shrink(trial, fails, unsigned(std::exchange(attempts, 0)));
  ADD_FAILURE() << "shrunk: " << faultAlone(smallest) << '\n' << prelude << print(smallest.kernel);
}

INSTANTIATE_TEST_SUITE_P(Seed, RandomKernel, testing::Range(firstSeed, endSeed), testing::PrintToStringParamName());

} // namespace
} // namespace metalloid::test::random
