// Timestamps, and the descriptors that ask an encoder to take them.
#pragma once

#include "metal/device.hpp"

#include <span>

namespace metalloid::runtime {

template <> struct State<MTL::CounterSampleBuffer> : DeviceChild {
  State(MTL::Device* maker, size_t count) : DeviceChild(maker), samples(count) {}

  // Throws an Error unless it has them all.
  std::span<std::atomic<uint64_t>> at(NS::Range range);

  std::vector<std::atomic<uint64_t>> samples;
};

struct SampleAttachment {
  Ref<MTL::CounterSampleBuffer> sampleBuffer;
  NS::UInteger startOfEncoderSampleIndex = MTL::CounterDontSample, endOfEncoderSampleIndex = MTL::CounterDontSample;
};

// Those that have a buffer. The descriptor may be null.
std::vector<SampleAttachment> attachmentsOf(const MTL::ComputePassDescriptor* descriptor);
std::vector<SampleAttachment> attachmentsOf(const MTL::BlitPassDescriptor* descriptor);

} // namespace metalloid::runtime
