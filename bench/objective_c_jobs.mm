// What Objective-C costs: the same calls as messages, and as C++ calls.
#include "bench.hpp"
#include "data.hpp"

#import <Metal/Metal.h>

namespace metalloid::bench {
namespace {

constexpr MTLSize oneThread{1, 1, 1};

// `run` does the work, and says whether its result was right.
Timing timed(const char* runner, const std::function<bool()>& run) {
  Timing timing{runner, 0, true};
  timing.seconds = fastest([&] { return wallSeconds([&] { timing.correct &= run(); }); });
  return timing;
}

Row messages(Bench& bench) {
  constexpr size_t calls = 1'000'000, length = 64;
  const command::Buffer buffer = bench.context().allocate(length);
  const auto sumOf = [](auto call) {
    return [=] {
      size_t sum = 0;
      for (size_t i = 0; i < calls; ++i) sum += call();
      return sum == calls * length;
    };
  };
  MTL::Buffer* const handle = buffer.get();
  __unsafe_unretained const id<MTLBuffer> object = (__bridge id<MTLBuffer>)handle;
  return {"10^6 getters",
          {},
          {timed("objective-c", sumOf([=] { return object.length; })),
           timed("c++", sumOf([=] { return handle->length(); }))}};
}

// Only the encoding is timed. Each command buffer then runs, and counts its dispatches.
Row encoding(Bench& bench) {
  constexpr uint32_t dispatches = 1000, step = 3;
  const command::Context& context = bench.context();
  const command::Pipeline pipeline = context.pipeline(
      "add", context.compile("kernel void add(device uint& total, constant uint& step) { total += step; }"));
  const command::Buffer total = context.allocate(sizeof(uint32_t), MTL::ResourceStorageModeShared);

  const auto timeEncoding = [&](const char* runner, const auto& encode) {
    Timing timing{runner, 0, true};
    timing.seconds = fastest([&] {
      auto& count = *static_cast<uint32_t*>(total->contents());
      count = 0;
      double seconds = 0;
      context.submit([&](MTL::CommandBuffer* commands) {
        MTL::ComputeCommandEncoder* encoder = commands->computeCommandEncoder();
        seconds = wallSeconds([&] { encode(encoder); });
        encoder->endEncoding();
      });
      timing.correct &= count == dispatches * step;
      return seconds;
    });
    return timing;
  };
  const auto withMessages = [&, bytes = step](MTL::ComputeCommandEncoder* handle) {
    const auto encoder = (__bridge id<MTLComputeCommandEncoder>)handle;
    for (uint32_t i = 0; i < dispatches; ++i) {
      [encoder setComputePipelineState:(__bridge id<MTLComputePipelineState>)pipeline.get()];
      [encoder setBuffer:(__bridge id<MTLBuffer>)total.get() offset:0 atIndex:0];
      [encoder setBytes:&bytes length:sizeof bytes atIndex:1];
      [encoder dispatchThreads:oneThread threadsPerThreadgroup:oneThread];
    }
  };
  const auto withCalls = [&, bytes = step](MTL::ComputeCommandEncoder* encoder) {
    for (uint32_t i = 0; i < dispatches; ++i) {
      encoder->setComputePipelineState(pipeline.get());
      encoder->setBuffer(total.get(), 0, 0);
      encoder->setBytes(&bytes, sizeof bytes, 1);
      encoder->dispatchThreads({1, 1, 1}, {1, 1, 1});
    }
  };
  return {"1000 of 4 calls", {}, {timeEncoding("objective-c", withMessages), timeEncoding("c++", withCalls)}};
}

const Benchmark benchmarks[] = {{"objc-message", messages}, {"objc-encode", encoding}};

} // namespace
} // namespace metalloid::bench
