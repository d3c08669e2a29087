// The cost of the host API by the wall clock: of a dispatch, and of shared buffers on a GPU.
#include "bench.hpp"
#include "host_peers.hpp"
#include "opencl.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace metalloid::bench {
namespace {

constexpr const char* source = R"(
  kernel void nothing() {}
  kernel void twice(const device float4* in, device float4* out, uint i [[thread_position_in_grid]]) {
    out[i] = 2 * in[i];
  }
  kernel void triad(device float4* a, const device float4* b, const device float4* c,
                    uint i [[thread_position_in_grid]]) {
    a[i] = b[i] + 3 * c[i];
  })";

// Just over 400 MB of floats.
constexpr size_t count = 97657 * 1024, groupSize = 256;

// As a program would: one encoder, commit and wait.
class Kernel {
public:
  Kernel(const Bench& bench, const char* name)
      : queue_(bench.context().queue()), pipeline_(bench.context().pipeline(name, bench.context().compile(source))) {}

  bool run(std::span<const command::Buffer> buffers, size_t threads, int dispatches = 1) const {
    const auto pool = NS::TransferPtr(NS::AutoreleasePool::alloc()->init());
    MTL::CommandBuffer* commands = queue_->commandBuffer();
    MTL::ComputeCommandEncoder* encoder = commands->computeCommandEncoder();
    encoder->setComputePipelineState(pipeline_.get());
    for (size_t index = 0; index < buffers.size(); ++index) encoder->setBuffer(buffers[index].get(), 0, index);
    for (int i = 0; i < dispatches; ++i)
      encoder->dispatchThreads({threads, 1, 1}, {std::min(threads, groupSize), 1, 1});
    encoder->endEncoding();
    commands->commit();
    commands->waitUntilCompleted();
    return commands->status() == MTL::CommandBufferStatusCompleted;
  }

private:
  MTL::CommandQueue* queue_;
  command::Pipeline pipeline_;
};

// The mean of `repeats` rounds, each of which says whether its result was right.
Timing timeRounds(const char* runner, int repeats, const std::function<bool()>& round) {
  Timing timing{runner, 0, true};
  const auto run = [&] {
    for (int i = 0; i < repeats; ++i) timing.correct &= round();
  };
  timing.seconds = fastest([&] { return wallSeconds(run) / repeats; });
  return timing;
}

Timing poclLaunches(int launches, int repeats) {
  const cl::Device device = openclDevices().at("pocl");
  const cl::Context context(device);
  const cl::CommandQueue queue(context, device);
  const cl::Kernel kernel(buildOpenCL(context, "kernel void nothing() {}"), "nothing");
  return timeRounds("pocl", repeats, [&] {
    for (int i = 0; i < launches; ++i) queue.enqueueNDRangeKernel(kernel, cl::NullRange, 1, 1);
    return queue.finish() == CL_SUCCESS;
  });
}

Row emptyDispatches(const Bench& bench, int dispatches, int repeats) {
  const Kernel kernel(bench, "nothing");
  Row row{fmt::format("{} and a wait", dispatches)};
  row.timings.push_back(timeRounds("metalloid", repeats, [&] { return kernel.run({}, 1, dispatches); }));
  if (bench.onGPU() && bench.wants("nvcc")) {
    if (const auto seconds = cudaEmptyLaunches(bench.gpuOrdinal(), dispatches, repeats))
      row.timings.push_back({"nvcc", *seconds, true});
  } else if (!bench.onGPU() && bench.wants("pocl") && openclDevices().contains("pocl")) {
    row.timings.push_back(poclLaunches(dispatches, repeats));
  }
  return row;
}

command::Buffer sharedArray(const Bench& bench) {
  auto buffer =
      NS::TransferPtr(bench.context().device()->newBuffer(count * sizeof(float), MTL::ResourceStorageModeShared));
  if (!buffer->contents()) throw std::bad_alloc();
  return buffer;
}

float* floatsOf(const command::Buffer& buffer) { return static_cast<float*>(buffer->contents()); }

// Triad over arrays that the host filled once. In each round it also changes, and reads back, `touched` values.
Row residentTriad(const Bench& bench, size_t touched) {
  constexpr int repeats = 20;
  Row row{"3 x 400 MB"};
  if (!bench.onGPU()) return row;
  const Kernel kernel(bench, "triad");
  const std::array shared{sharedArray(bench), sharedArray(bench), sharedArray(bench)};
  float *a = floatsOf(shared[0]), *b = floatsOf(shared[1]), *c = floatsOf(shared[2]);
  for (size_t i = 0; i < count; ++i) std::tie(a[i], b[i], c[i]) = std::tuple(-1, i % 1021, i % 509);
  const auto isRight = [&](size_t i) { return a[i] == b[i] + 3 * c[i]; };

  size_t round = 0;
  row.timings.push_back(timeRounds("metalloid", repeats, [&] {
    const auto place = [&, first = touched * ++round](size_t k) { return (first + k) * 7654321 % count; };
    for (size_t k = 0; k < touched; ++k) b[place(k)] = float(round);
    bool correct = kernel.run(shared, count / 4);
    for (size_t k = 0; k < touched; ++k) correct &= a[place(k)] == float(round + 3 * (place(k) % 509));
    return correct;
  }));
  for (size_t i = 0; i < count; ++i) row.timings.front().correct &= isRight(i);

  const auto upload = [&](const float* values) {
    return bench.context().upload(std::as_bytes(std::span(values, count)));
  };
  const std::array hidden{upload(c), upload(b), upload(c)};
  row.timings.push_back(timeRounds("private", repeats, [&] { return kernel.run(hidden, count / 4); }));
  bench.context().download(hidden[0], std::as_writable_bytes(std::span(a, count)));
  for (size_t i = 0; i < count; ++i) row.timings.back().correct &= isRight(i);
  return row;
}

// The host rewrites all of the input, and reads all of the output, in each round.
Row roundTrip(const Bench& bench) {
  Row row{"2 x 400 MB"};
  if (!bench.onGPU()) return row;
  unsigned round = 0;
  bool correct = true;
  const auto write = [&](float* input) {
    const unsigned first = ++round;
    for (unsigned i = 0; i < count; ++i) input[i] = float(int((first + i) & 0xFFFFF));
  };
  const auto read = [&](const float* output) {
    unsigned wrong = 0;
    for (unsigned i = 0; i < count; ++i) wrong += output[i] != 2 * float(int((round + i) & 0xFFFFF));
    correct &= wrong == 0;
  };
  const Kernel kernel(bench, "twice");
  const std::array shared{sharedArray(bench), sharedArray(bench)};
  row.timings.push_back(timeRounds("metalloid", 1, [&] {
    write(floatsOf(shared[0]));
    const bool completed = kernel.run(shared, count / 4);
    read(floatsOf(shared[1]));
    return completed && std::exchange(correct, true);
  }));
  if (bench.wants("nvcc"))
    if (const auto seconds = cudaRoundTrip(bench.gpuOrdinal(), count, write, read))
      row.timings.push_back({"nvcc", *seconds, correct});
  return row;
}

const Benchmark benchmarks[] = {
    {"dispatch", [](Bench& bench) { return emptyDispatches(bench, 1, 1000); }},
    {"dispatches", [](Bench& bench) { return emptyDispatches(bench, 1000, 5); }},
    {"shared-idle", [](Bench& bench) { return residentTriad(bench, 0); }},
    {"shared-few", [](Bench& bench) { return residentTriad(bench, 4); }},
    {"shared-all", roundTrip},
};

} // namespace
} // namespace metalloid::bench
