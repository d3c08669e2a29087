#include "metal/commands/counters.hpp"

namespace metalloid::runtime {

template <> struct State<MTL::Counter> : Object {};

template <> struct State<MTL::CounterSet> : Object {
  Ref<NS::Array> counters = make<NS::Array>(std::vector<Ref<NS::Object>>{make<MTL::Counter>()});
};

template <> struct State<MTL::CounterSampleBufferDescriptor> : Copyable<MTL::CounterSampleBufferDescriptor> {
  Ref<MTL::CounterSet> counterSet;
  Ref<NS::String> label;
  MTL::StorageMode storageMode = MTL::StorageModeShared;
  NS::UInteger sampleCount = 0;
};

std::span<std::atomic<uint64_t>> State<MTL::CounterSampleBuffer>::at(NS::Range range) {
  if (range.location > samples.size() || range.length > samples.size() - range.location)
    fail("{} samples from index {} pass the end of the sample buffer, which has {}", range.length, range.location,
         samples.size());
  return std::span(samples).subspan(range.location, range.length);
}

} // namespace metalloid::runtime

using namespace metalloid;
using namespace metalloid::runtime;

NS::String* const MTL::CommonCounterSetTimestamp = immortal(makeString("timestamp"));
NS::String* const MTL::CommonCounterSetStageUtilization = immortal(makeString("stageutilization"));
NS::String* const MTL::CommonCounterSetStatistic = immortal(makeString("statistic"));
NS::String* const MTL::CommonCounterTimestamp = immortal(makeString("GPUTimestamp"));
NS::String* const MTL::CommonCounterComputeKernelInvocations = immortal(makeString("KernelInvocations"));
NS::String* const MTL::CommonCounterTotalCycles = immortal(makeString("TotalCycles"));
NS::String* const MTL::CounterErrorDomain = immortal(makeString("MTLCounterErrorDomain"));

METALLOID_GETTER(MTL::Counter, NS::String*, name, CommonCounterTimestamp)
METALLOID_GETTER(MTL::CounterSet, NS::String*, name, CommonCounterSetTimestamp)
METALLOID_GETTER(MTL::CounterSet, NS::Array*, counters, self.counters.get())

NS::Array* MTL::Device::counterSets() const {
  return with(this, [](auto&) {
    static NS::Array* const sets = immortal(make<NS::Array>(std::vector<Ref<NS::Object>>{make<CounterSet>()}));
    return sets;
  });
}

bool MTL::Device::supportsCounterSampling(CounterSamplingPoint point) {
  return with(this, [&](auto&) {
    return point == CounterSamplingPointAtStageBoundary || point == CounterSamplingPointAtDispatchBoundary ||
           point == CounterSamplingPointAtBlitBoundary;
  });
}

METALLOID_METHOD(MTL::Device, uint64_t, queryTimestampFrequency(), std::nano::den)

void MTL::Device::sampleTimestamps(Timestamp* cpuTimestamp, Timestamp* gpuTimestamp) {
  const auto nanoseconds = static_cast<Timestamp>(engine::secondsNow() * 1e9);
  for (Timestamp* result : {cpuTimestamp, gpuTimestamp})
    if (result) *result = nanoseconds;
}

METALLOID_ALLOC_AND_INIT(MTL::CounterSampleBufferDescriptor)
METALLOID_OBJECT_PROPERTY(MTL::CounterSampleBufferDescriptor, MTL::CounterSet, counterSet, setCounterSet, retained)
METALLOID_OBJECT_PROPERTY(MTL::CounterSampleBufferDescriptor, NS::String, label, setLabel, copied)
METALLOID_PROPERTY(MTL::CounterSampleBufferDescriptor, MTL::StorageMode, storageMode, setStorageMode)
METALLOID_PROPERTY(MTL::CounterSampleBufferDescriptor, NS::UInteger, sampleCount, setSampleCount)

MTL::CounterSampleBuffer* MTL::Device::newCounterSampleBuffer(const CounterSampleBufferDescriptor* descriptor,
                                                              NS::Error** error) {
  return with(this, [&](auto&) {
    return reporting(error, CounterErrorDomain, CounterSampleBufferErrorInvalid, [&] {
      constexpr size_t most = 1 << 24;
      const auto& wanted = required(descriptor, "descriptor");
      required(wanted.counterSet.get(), "counter set");
      if (wanted.sampleCount == 0 || wanted.sampleCount > most)
        fail("the sample count is {}, and must be from 1 to {}", wanted.sampleCount, most);
      auto buffer = make<CounterSampleBuffer>(this, wanted.sampleCount);
      stateOf(buffer).setLabel(wanted.label.get());
      return owned(std::move(buffer));
    });
  });
}

METALLOID_GETTER(MTL::CounterSampleBuffer, MTL::Device*, device, self.device)
METALLOID_GETTER(MTL::CounterSampleBuffer, NS::String*, label, autoreleased(self.label()))
METALLOID_GETTER(MTL::CounterSampleBuffer, NS::UInteger, sampleCount, self.samples.size())

NS::Data* MTL::CounterSampleBuffer::resolveCounterRange(NS::Range range) {
  return with(this, [&](auto& self) {
    const std::span<std::atomic<uint64_t>> samples = self.at(range);
    const std::vector<uint64_t> values(samples.begin(), samples.end());
    return autoreleased(makeData({reinterpret_cast<const char*>(values.data()), samples.size_bytes()}));
  });
}
