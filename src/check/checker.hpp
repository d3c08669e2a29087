// All that the runtime sees of the checker: its settings, and a companion for each allocation, pipeline and encoder.
#pragma once

#include "engine/batch.hpp"
#include "engine/failure.hpp"
#include "support/range.hpp"

#include <atomic>

namespace metalloid::check {

class InitializedBytes;
struct CheckedPipeline;
struct Epoch;

// `Advisory` is never the process's mode, but that of a dispatch which only MTL_SHADER_VALIDATION asks to have checked.
enum class Mode { Off, On, Strict, Advisory };

struct ReportSummary {
  size_t errors = 0, warnings = 0;
  std::string text, json;
};

// One error that was reported.
struct Violation {
  std::string kernel, text;
  std::string function, file; // where it happened; empty if the library has no lines
  uint32_t line = 0, column = 0;
};

// How a checked dispatch fails.
struct Failure : engine::Failure {
  Failure(const std::string& message, std::vector<Violation> found)
      : engine::Failure(Kind::Reported, message), violations(std::move(found)) {}

  std::vector<Violation> violations;
};

// What a program does with the API that works here, and that a Mac refuses or gets wrong.
struct Misuse {
  std::string kind, kernel, argument, message, advice; // the kernel and the argument may be empty
};

// Gives the addresses of the buffers that a dispatch may reach through pointers. It is called as the dispatch runs.
using Resident = std::function<std::vector<Range>()>;

constexpr const char* residencyAdvice = "call useResource or useHeap for it, or put it in a residency set";

// These are for the whole process, and safe to call from any thread.
Mode mode();
void setMode(Mode mode);
void setPrinting(bool prints);
// All that were made since the last call.
ReportSummary takeReports();
// Whether the mode is on, or MTL_DEBUG_LAYER is set.
bool validatesCalls();
// The mode, or else `Advisory` if MTL_SHADER_VALIDATION is set.
Mode modeOnCpu();
// As warnings. In the strict mode they are errors, and a Failure is thrown after.
void report(const std::vector<Misuse>& misuses);

// A buffer, a texture or a heap. Its `mark` methods are safe to call from any thread.
class Allocation {
public:
  explicit Allocation(Range addresses) : addresses_(addresses) {}
  ~Allocation();

  // For textures and heap memory. It has no effect while the checker is off.
  void startUninitialized();
  void shareContentsOf(const Allocation& heap) { initialized_ = heap.initialized_; }

  // Something other than a checked kernel may have written the bytes at these offsets.
  void markWritten(Range bytes) const;
  // The program has its address, so any kernel may reach it.
  void markAddressable();

private:
  friend class Encoder;

  const Range addresses_;
  std::shared_ptr<InitializedBytes> initialized_; // null if all count as written
  std::atomic<bool> isAddressable_ = false;
};

// What it takes to build a pipeline's instrumented twin, which happens when a dispatch first needs it. Safe to share
// between threads.
class Pipeline {
public:
  // The library must outlive it.
  Pipeline(engine::Device& device, const ir::Library& library, const ir::KernelInfo& info,
           std::vector<ir::ConstantValue> constants);
  ~Pipeline();

  // As engine::Pipeline::precompile. Throws an Error on a GPU.
  void precompile(const ir::Extent& groupSize);

private:
  friend class Encoder;

  CheckedPipeline& instrumented();

  engine::Device& device_;
  const ir::Library& library_;
  const ir::KernelInfo& info_;
  const std::vector<ir::ConstantValue> constants_;
  std::mutex mutex_;
  std::unique_ptr<CheckedPipeline> instrumented_;
};

// A compute encoder.
class Encoder {
public:
  // Gives the buffer or the texels that an argument has, or null if it has none, or has setBytes data.
  using BufferAt = std::function<const Allocation*(const ir::Argument& argument)>;

  explicit Encoder(bool isConcurrent) : isConcurrent_(isConcurrent) {}

  // Has a dispatch, whose bindings are in the batch, run its instrumented twin under a supervisor. That publishes the
  // reports, with the misuses that the run did not show to be worse, and fails the dispatch for errors. Throws an Error
  // on a GPU.
  void supervise(engine::Dispatch& dispatch, const engine::Batch& batch, Pipeline& pipeline, Mode mode,
                 const BufferAt& bufferAt, std::vector<Misuse> misuses, Resident resident);

  // Barriers on all buffers, and on one.
  void passBarrier();
  void passBarrier(const Allocation& buffer);

private:
  const bool isConcurrent_;
  std::shared_ptr<Epoch> epoch_;
  std::vector<Range> ordered_; // since the last dispatch
};

} // namespace metalloid::check
