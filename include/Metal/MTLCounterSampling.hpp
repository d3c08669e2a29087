// Timestamps that are taken between commands. They are nanoseconds on the clock of Device::sampleTimestamps.
#pragma once

#include "MTLResource.hpp"

namespace MTL {

using CommonCounter = NS::String*;
using CommonCounterSet = NS::String*;

// Devices have the first set alone, which holds the first counter.
METALLOID_API extern NS::String* const CommonCounterSetTimestamp;
METALLOID_API extern NS::String* const CommonCounterSetStageUtilization;
METALLOID_API extern NS::String* const CommonCounterSetStatistic;
METALLOID_API extern NS::String* const CommonCounterTimestamp;
METALLOID_API extern NS::String* const CommonCounterComputeKernelInvocations;
METALLOID_API extern NS::String* const CommonCounterTotalCycles;

METALLOID_API extern NS::String* const CounterErrorDomain;

enum CounterSampleBufferError : NS::Integer {
  CounterSampleBufferErrorOutOfMemory = 0,
  CounterSampleBufferErrorInvalid = 1,
  CounterSampleBufferErrorInternal = 2,
};

enum CounterSamplingPoint : NS::UInteger {
  CounterSamplingPointAtStageBoundary = 0,
  CounterSamplingPointAtDrawBoundary = 1,
  CounterSamplingPointAtDispatchBoundary = 2,
  CounterSamplingPointAtTileDispatchBoundary = 3,
  CounterSamplingPointAtBlitBoundary = 4,
};

inline constexpr NS::UInteger CounterDontSample = UINTPTR_MAX;
inline constexpr std::uint64_t CounterErrorValue = UINT64_MAX;

struct CounterResultTimestamp {
  std::uint64_t timestamp;
};

struct CounterResultStageUtilization {
  std::uint64_t totalCycles;
  std::uint64_t vertexCycles;
  std::uint64_t tessellationCycles;
  std::uint64_t postTessellationVertexCycles;
  std::uint64_t fragmentCycles;
  std::uint64_t renderTargetCycles;
};

struct CounterResultStatistic {
  std::uint64_t tessellationInputPatches;
  std::uint64_t vertexInvocations;
  std::uint64_t postTessellationVertexInvocations;
  std::uint64_t clipperInvocations;
  std::uint64_t clipperPrimitivesOut;
  std::uint64_t fragmentInvocations;
  std::uint64_t fragmentsPassed;
  std::uint64_t computeKernelInvocations;
};

class METALLOID_API Counter : public NS::Referencing<Counter> { // @protocol
public:
  NS::String* name() const;
};

class METALLOID_API CounterSet : public NS::Referencing<CounterSet> { // @protocol
public:
  NS::String* name() const;
  NS::Array* counters() const; // @of(Counter)
};

class METALLOID_API CounterSampleBufferDescriptor : public NS::Copying<CounterSampleBufferDescriptor> {
public:
  static CounterSampleBufferDescriptor* alloc();
  CounterSampleBufferDescriptor* init();

  CounterSet* counterSet() const;
  void setCounterSet(const CounterSet* set);
  NS::String* label() const;
  void setLabel(const NS::String* label);
  StorageMode storageMode() const;
  void setStorageMode(StorageMode mode);
  NS::UInteger sampleCount() const;
  void setSampleCount(NS::UInteger count);
};

class METALLOID_API CounterSampleBuffer : public NS::Referencing<CounterSampleBuffer> { // @protocol
public:
  Device* device() const;
  NS::String* label() const;
  NS::UInteger sampleCount() const;

  // A CounterResultTimestamp for each sample, which is 0 until it has been taken.
  NS::Data* resolveCounterRange(NS::Range range); // @selector(resolveCounterRange:) @nullable
};

} // namespace MTL
