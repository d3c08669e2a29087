// The seam between the runtime and an engine. Whatever a device cannot do, it throws as a Failure.
#pragma once

#include "engine/batch.hpp"
#include "engine/failure.hpp"

#include <chrono>
#include <memory>

namespace metalloid::engine {

inline double secondsNow() {
  return std::chrono::duration<double>(std::chrono::steady_clock::now().time_since_epoch()).count();
}

enum class DeviceKind { Cpu, Cuda };
enum class Coherence { Unified, OnDemand, WriteTracking, Eager, OnContents };

struct Facts {
  DeviceKind kind = DeviceKind::Cpu;
  std::string identifier; // as METALLOID_DEVICE spells it
  std::string name;
  uint64_t registryId = 0;
  uint64_t memorySize = 0;
  double peakBandwidth = 0;
  OptionalFacts variantFacts;
};

struct CoherenceReport {
  Coherence mode = Coherence::Unified;
  const char* advice = nullptr; // on how to get a faster mode
};

// One allocation. Safe to share between threads.
class Memory {
public:
  virtual ~Memory() = default;
  virtual uint64_t address() const = 0;

  // The host's view. What the host writes there reaches every batch that starts later, and what a batch writes is
  // there once it has finished.
  virtual std::byte* contents() = 0;

  // As copies through the host's view, which they need not make. This memory's side is an offset.
  virtual void write(const RowCopy& copy) { copy.moved(reinterpret_cast<uint64_t>(contents()), 0).run(); }
  virtual void read(const RowCopy& copy) { copy.moved(0, reinterpret_cast<uint64_t>(contents())).run(); }

  // Whether the host is known never to write it.
  virtual bool isConstant() { return false; }
};

struct Interval {
  double start = 0;
  double end = 0;
};

// A batch that a stream has accepted. The batch outlives it.
class Work {
public:
  // Dropping unfinished work waits for whatever part of it has begun.
  virtual ~Work() = default;

  // Whether `finish` would now only wait for the device.
  virtual bool isRunning() { return false; }

  // Returns once the batch is done. The engine may use the calling thread to do it.
  virtual Interval finish() = 0;
};

// Runs batches in order. One thread at a time starts them, while another may finish them, in the same order.
class Stream {
public:
  virtual ~Stream() = default;

  // Waits for earlier batches only if this one is indirect. Without `timed`, its interval may be the host's estimate.
  virtual std::unique_ptr<Work> start(const Batch& batch, bool timed) = 0;
};

// Safe to share between threads, and never destroyed.
class Device {
public:
  virtual ~Device() = default;

  virtual const Facts& facts() const = 0;
  virtual CoherenceReport coherence() const = 0;

  // Holds a copy of `bytes`, or zeros if that is null.
  virtual std::unique_ptr<Memory> allocate(uint64_t size, const std::byte* bytes) = 0;

  // Memory whose host view is the caller's own.
  virtual std::unique_ptr<Memory> wrap(std::span<std::byte> host) = 0;

  virtual Scratch allocateScratch() = 0;
  virtual std::unique_ptr<Code> compile(const Kernel& kernel, const ir::Variant& variant) = 0;
  virtual std::unique_ptr<Stream> newStream() = 0;

  // Over a stream that the program got from the device's own driver.
  virtual std::unique_ptr<Stream> borrowStream(void* /*handle*/) {
    throw Failure(Failure::Kind::Other, "the device has no streams of its own");
  }
};

} // namespace metalloid::engine
