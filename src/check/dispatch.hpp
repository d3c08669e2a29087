// A dispatch as the checker knows it.
#pragma once

#include "check/checker.hpp"
#include "check/instrument/instrument.hpp"
#include "check/shadow/device_shadow.hpp"
#include "check/shadow/initialized_bytes.hpp"
#include "check/sites.hpp"
#include "engine/pipeline.hpp"

namespace metalloid::check {

// The instrumented twin of a pipeline.
struct CheckedPipeline {
  CheckedPipeline(engine::Device& device, const ir::Library& library, const ir::KernelInfo& info,
                  std::span<const ir::ConstantValue> constants)
      : pipeline(device, library, info, constants, instrument), sites(decode(pipeline.prepared().events)) {}

  engine::Pipeline pipeline;
  const Sites sites;
};

// The whole of a buffer, or of setBytes data. It is empty for an unbound argument and for threadgroup memory.
struct Buffer {
  Range addresses;
  std::shared_ptr<InitializedBytes> written; // if it is in a heap
};

struct Dispatch {
  const CheckedPipeline* checked = nullptr;
  std::vector<Buffer> buffers; // one for each argument
  Mode mode = Mode::On;
  std::vector<Misuse> misuses; // of its arguments
  Resident resident;           // if its source follows pointers
  Range indirectGrid;          // empty if the encoder gave the grid
  std::vector<Range> ordered;  // by barriers on single resources, since the dispatch before
  ir::Launch launch;           // from when it runs

  const passes::PreparedKernel& kernel() const { return checked->pipeline.prepared(); }
  const Sites& sites() const { return checked->sites; }
};

// Dispatches that may run at the same time: one of a serial encoder, or those of a concurrent one between two barriers
// on all buffers.
struct Epoch {
  std::vector<Dispatch> dispatches;
  std::vector<StampLayout> layouts; // of those that have begun
  DeviceShadow shadow;
};

} // namespace metalloid::check
