#include "engine/kernel.hpp"

#include "engine/cache.hpp"
#include "passes/parameters.hpp"
#include "support/digest.hpp"

#include <fmt/ranges.h>
#include <nlohmann/json.hpp>

#include <algorithm>

namespace metalloid::ir {
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Argument, name, kind, index, isReference, isReadOnly, typeName, dataType, dataSize,
                                   alignment)
}

namespace metalloid::passes {
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(ArgumentUse, read, written)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(PreparedKernel, name, arguments, uses, followsPointers, logs, threadgroupMemory,
                                   maxThreadsPerThreadgroup, bitcode, events)
} // namespace metalloid::passes

namespace metalloid::engine {
namespace {

// Past this many, launches share variants that read the threadgroup's size at run time.
constexpr size_t maxSpecializedVariants = 8;

// Enough to fill a large GPU with one warp for each threadgroup.
constexpr unsigned manyGroups = 8192;
constexpr unsigned manyGroupsInARow = 16;

std::string keyOf(const ir::Library& library, const ir::KernelInfo& info, std::span<const ir::ConstantValue> constants,
                  bool isInstrumented) {
  std::string key = digest({library.digest(), info.name, isInstrumented ? "instrumented" : ""});
  for (const ir::ConstantValue& value : constants)
    key = digest({key, value.name, fmt::format("{} {}", value.index, value.type), value.bytes});
  return key;
}

bool areDisjoint(const passes::PreparedKernel& kernel, std::span<const ir::Binding> bindings) {
  if (kernel.followsPointers) return false;
  for (size_t written = 0; written < bindings.size(); ++written) {
    const ir::Binding& a = bindings[written];
    if (!kernel.uses[written].written || a.address == 0) continue;
    for (size_t other = 0; other < bindings.size(); ++other) {
      const ir::Binding& b = bindings[other];
      if (other != written && (kernel.uses[other].read || kernel.uses[other].written) && b.address != 0 &&
          a.address < b.address + b.length && b.address < a.address + a.length)
        return false;
    }
  }
  return true;
}

bool outgrowsCaches(const passes::PreparedKernel& kernel, const ir::Launch& launch) {
  // A binding may be far longer than what is written to it.
  constexpr double cacheSize = 32 << 20, widestThreadOutput = 64;
  const double threads = double(launch.threads[0]) * launch.threads[1] * launch.threads[2];
  for (size_t index = 0; index < launch.bindings.size(); ++index)
    if (kernel.uses[index].written &&
        std::min<double>(launch.bindings[index].length, threads * widestThreadOutput) > cacheSize)
      return true;
  return false;
}

uint64_t inlinableBytes(const passes::PreparedKernel& kernel, std::span<const ir::Binding> bindings) {
  uint64_t bits = 0;
  size_t total = 0;
  for (size_t index = 0; index < bindings.size(); ++index) {
    const ir::Argument& argument = kernel.arguments[index];
    const size_t size = (argument.dataSize + 15) / 16 * 16;
    if (!bindings[index].bytes || argument.kind != ir::ArgumentKind::ConstantBuffer || !argument.isReference ||
        argument.alignment > 16 || bindings[index].length > size || total + size > passes::maxInlineBytes)
      continue;
    bits |= uint64_t(1) << index;
    total += size;
  }
  return bits;
}

} // namespace

Kernel::Kernel(const ir::Library& library, const ir::KernelInfo& info, std::span<const ir::ConstantValue> constants,
               passes::Instrument instrument)
    : key_(keyOf(library, info, constants, instrument != nullptr)) {
  const std::string stored = cached("kernel", key_, [&] {
    std::string bytes;
    nlohmann::json::to_msgpack(passes::prepare(library, info, constants, instrument), bytes);
    return bytes;
  });
  nlohmann::json::from_msgpack(stored).get_to(prepared_);
}

ir::Variant Kernel::variantFor(const ir::Launch& launch, OptionalFacts wanted) const {
  ir::Variant exact{.groupSize = launch.groupSize, .disjoint = areDisjoint(prepared_, launch.bindings)};
  for (size_t axis = 0; axis < 3; ++axis) exact.ragged[axis] = launch.threads[axis] % launch.groupSize[axis] != 0;
  exact.smallBuffers = std::ranges::all_of(
      launch.bindings, [](const ir::Binding& binding) { return binding.length <= ir::Variant::smallBufferLength; });
  exact.alignedBuffers =
      std::ranges::all_of(launch.bindings, [](const ir::Binding& binding) { return binding.address % 16 == 0; });
  const ir::Extent groups = launch.groups();
  exact.manyGroups = groups[0] >= manyGroupsInARow && double(groups[0]) * groups[1] * groups[2] >= manyGroups;
  if (wanted.outgrowsCaches) exact.outgrowsCaches = outgrowsCaches(prepared_, launch);
  if (wanted.inlineBytes) exact.inlineBytes = inlinableBytes(prepared_, launch.bindings);

  {
    const std::lock_guard lock(mutex_);
    if (std::ranges::find(variants_, exact) != variants_.end()) return exact;
    if (variants_.size() < maxSpecializedVariants) return variants_.emplace_back(exact);
  }
  ir::Variant general{
      .disjoint = exact.disjoint, .smallBuffers = exact.smallBuffers, .alignedBuffers = exact.alignedBuffers};
  // Flat threadgroups keep their axes of 1, which spares each thread a division.
  for (size_t axis = 2; axis > 0 && launch.groupSize[axis] == 1; --axis) {
    general.groupSize[axis] = 1;
    general.ragged[axis] = false;
  }
  return general;
}

std::string Kernel::key(const ir::Variant& variant, std::string_view target) const {
  return digest(
      {key_, target,
       fmt::format("{} {} {} {} {} {} {} {}", variant.groupSize, variant.ragged, variant.disjoint, variant.smallBuffers,
                   variant.alignedBuffers, variant.manyGroups, variant.outgrowsCaches, variant.inlineBytes)});
}

} // namespace metalloid::engine
