// Work for a device: commands that run one after another, with no word from the host between them.
#pragma once

#include "engine/pipeline.hpp"
#include "engine/pool.hpp"
#include "engine/product.hpp"
#include "engine/supervisor.hpp"
#include "support/row_copy.hpp"

#include <atomic>
#include <variant>

namespace metalloid::engine {

class Memory;

struct Dispatch {
  Pipeline* pipeline = nullptr;
  const Code* code = nullptr; // null if the dispatch is indirect
  ir::Extent threads{};
  ir::Extent groupSize{};
  size_t firstBinding = 0;
  uint64_t indirectAddress = 0; // of the three counts of threadgroups, which then stand in for `threads`
  uint64_t logAddress = 0;
  bool isConcurrent = false;              // the program lets it run beside the dispatch before it
  bool mayReachAliases = false;           // by indexing backwards, in a buffer that may share its bytes with another
  std::shared_ptr<Supervisor> supervisor; // if the pipeline is instrumented, which only the CPU's can be
};

using Copy = RowCopy;

struct Fill {
  uint64_t to = 0;
  uint64_t size = 0;
  uint8_t value = 0;
};

// Notes when the commands before it were done, on the clock of `secondsNow`. Its batch must be timed.
struct Timestamp {
  std::atomic<uint64_t>* nanoseconds = nullptr;

  void store(double seconds) const { *nanoseconds = uint64_t(seconds * 1e9); }
};

// Behind a pointer, so that the other commands stay small.
using Multiply = std::unique_ptr<const Product>;

using Command = std::variant<Dispatch, Copy, Fill, Timestamp, Multiply>;

// Part of an allocation that a batch may touch, and that the host may see.
struct Use {
  Memory* memory = nullptr;
  Range range;
  bool writes = false;

  auto operator<=>(const Use&) const = default;
};

// Room for setBytes data.
struct Scratch {
  static constexpr size_t capacity = 32 * kibibyte;

  Pool::Block block;
  std::unique_ptr<std::byte[]> staging; // null where the host can write to the block itself
  size_t used = 0;
  bool isReadInPlace = false; // some dispatch needs the bytes in the block

  std::byte* host() const { return staging ? staging.get() : reinterpret_cast<std::byte*>(block.address()); }
};

struct Batch {
  std::vector<Command> commands;
  std::vector<ir::Binding> bindings; // of all the dispatches, end to end
  std::vector<Use> uses;
  std::vector<Scratch> scratch;
  bool isIndirect = false; // some dispatch is

  ir::Launch launchOf(const Dispatch& dispatch) const {
    const size_t count = dispatch.pipeline->prepared().arguments.size();
    return {dispatch.threads, dispatch.groupSize, std::span(bindings).subspan(dispatch.firstBinding, count),
            dispatch.logAddress};
  }
};

// An indirect dispatch once its counts have been read. Nothing if one of them is 0.
std::optional<Dispatch> resolve(const Batch& batch, Dispatch dispatch, const ir::Extent& groups);

} // namespace metalloid::engine
