#include "engine/variants.hpp"

#include "engine/pool.hpp"
#include "ir/texture.hpp"
#include "passes/parameters.hpp"
#include "passes/textures/arguments.hpp"

#include <algorithm>

namespace metalloid::engine {
namespace {

// Past this many, launches share variants that read the threadgroup's size at run time.
constexpr size_t maxSpecializedVariants = 8;

// A variant is compiled for so many patterns of strides as they come. Smaller grids are not worth any.
constexpr size_t maxExactStrides = 3;
constexpr double fewestThreadsForStrides = 1024;

// Past so many choices of formats and samplers, launches share the code that serves any.
constexpr size_t maxKnownSettings = 32;

// Enough to fill a large GPU with one warp for each threadgroup.
constexpr unsigned manyGroups = 8192;
constexpr unsigned manyGroupsInARow = 16;

// Whether the kernel may write what is bound to one argument by way of another, or of an address that it loads.
bool isWrittenElsewhere(const passes::PreparedKernel& kernel, std::span<const ir::Binding> bindings, size_t index) {
  const ir::Binding& own = bindings[index];
  if (own.bytes) return false;
  if (kernel.followsPointers) return true;
  if (own.address == 0 || !(kernel.uses[index].read || kernel.uses[index].written)) return false;
  for (size_t writer = 0; writer < bindings.size(); ++writer)
    if (const ir::Binding& other = bindings[writer]; writer != index && kernel.uses[writer].written &&
                                                     other.address != 0 && own.address < other.address + other.length &&
                                                     other.address < own.address + own.length)
      return true;
  return false;
}

// The facts that even the general variants have.
ir::Variant bindingFacts(const passes::PreparedKernel& kernel, std::span<const ir::Binding> bindings) {
  ir::Variant facts{
      .disjoint = !kernel.followsPointers, .smallBuffers = true, .alignedBuffers = true, .alignedElements = true};
  for (size_t index = 0; index < bindings.size(); ++index) {
    const ir::Binding& binding = bindings[index];
    const ir::Argument& argument = kernel.arguments[index];
    if (isWrittenElsewhere(kernel, bindings, index))
      facts.disjoint = false;
    else if (!kernel.uses[index].written && index < 64)
      facts.unchanging |= uint64_t(1) << index;
    facts.smallBuffers &= binding.length <= ir::Variant::smallBufferLength - farthestRead;
    facts.alignedBuffers &= binding.address % 16 == 0;
    facts.alignedElements &= binding.address % ir::Variant::elementAlignment(argument) == 0;
  }
  return facts;
}

bool outgrowsCaches(const passes::PreparedKernel& kernel, const ir::Launch& launch) {
  // A binding may be far longer than what is written to it.
  constexpr double cacheSize = 32 << 20, widestThreadOutput = 64;
  // Only the stores to a buffer that is never read can bypass the caches.
  if (std::ranges::none_of(kernel.uses, [](passes::ArgumentUse use) { return use.written && !use.read; })) return false;
  for (size_t index = 0; index < launch.bindings.size(); ++index)
    if (kernel.uses[index].written &&
        std::min<double>(launch.bindings[index].length, launch.threadCount() * widestThreadOutput) > cacheSize)
      return true;
  return false;
}

// As `constant T* value`, where the kernel looks at only the first.
bool pointsToOneConstant(const ir::Argument& argument, passes::ArgumentUse use) {
  return ir::addressSpaceOf(argument.kind) == ir::ConstantSpace && use.read && !use.passesFirstElement;
}

uint64_t inlinableBytes(const passes::PreparedKernel& kernel, std::span<const ir::Binding> bindings) {
  uint64_t bits = 0;
  size_t total = 0;
  const size_t room =
      std::min(passes::maxInlineBytes, passes::maxParameterSize - roundUp(passes::slotOffset(bindings.size()), 16));
  for (size_t index = 0; index < std::min<size_t>(bindings.size(), 64); ++index) {
    const ir::Argument& argument = kernel.arguments[index];
    const size_t size = (argument.dataSize + 15) / 16 * 16;
    const bool isOneValue = isConstantReference(argument) || pointsToOneConstant(argument, kernel.uses[index]);
    if (!bindings[index].bytes || !isOneValue || argument.alignment > 16 || bindings[index].length > size ||
        total + size > room)
      continue;
    bits |= uint64_t(1) << index;
    total += size;
  }
  return bits;
}

enum class SetBytes { Never, ForReferences, ForPointersToo };

// Nothing runs on these, so any addresses will do that are aligned and far apart.
std::vector<ir::Binding> separateBindings(const passes::PreparedKernel& kernel, uint64_t length, SetBytes setBytes) {
  std::vector<ir::Binding> bindings;
  for (const ir::Argument& argument : kernel.arguments) {
    const uint64_t address = (bindings.size() + 1) << 32;
    const bool hasBytes =
        isConstantReference(argument)
            ? setBytes != SetBytes::Never
            : setBytes == SetBytes::ForPointersToo && pointsToOneConstant(argument, kernel.uses[bindings.size()]);
    switch (ir::tableOf(argument.kind)) {
    case ir::ArgumentTable::Textures:
    case ir::ArgumentTable::Samplers:
    case ir::ArgumentTable::Buffers:
      bindings.push_back(hasBytes ? ir::Binding{address, argument.dataSize, &argument} : ir::Binding{address, length});
      break;
    case ir::ArgumentTable::ThreadgroupMemory: bindings.emplace_back(); break;
    }
  }
  return bindings;
}

ir::Variant exactVariant(const passes::PreparedKernel& kernel, const ir::Launch& launch, OptionalFacts wanted) {
  ir::Variant exact = bindingFacts(kernel, launch.bindings);
  exact.groupSize = launch.groupSize;
  for (size_t axis = 0; axis < 3; ++axis) exact.ragged[axis] = launch.threads[axis] % launch.groupSize[axis] != 0;
  const ir::Extent groups = launch.groups();
  exact.manyGroups = groups[0] >= manyGroupsInARow && double(groups[0]) * groups[1] * groups[2] >= manyGroups;
  if (wanted.outgrowsCaches) exact.outgrowsCaches = outgrowsCaches(kernel, launch);
  if (wanted.inlineBytes) exact.inlineBytes = inlinableBytes(kernel, launch.bindings);
  return exact;
}

ir::Variant generalVariant(const passes::PreparedKernel& kernel, const ir::Launch& launch) {
  ir::Variant general = bindingFacts(kernel, launch.bindings);
  // Each subset of the buffers would otherwise have a variant.
  for (size_t index = 0; index < std::min<size_t>(kernel.arguments.size(), 64) && !general.disjoint; ++index)
    if (ir::addressSpaceOf(kernel.arguments[index].kind) != ir::ConstantSpace)
      general.unchanging &= ~(uint64_t(1) << index);
  // Flat threadgroups keep their axes of 1, which spares each thread a division.
  for (size_t axis = 2; axis > 0 && launch.groupSize[axis] == 1; --axis) {
    general.groupSize[axis] = 1;
    general.ragged[axis] = false;
  }
  return general;
}

// Only what changes the code counts: zeros enough for the widest access, or for single elements.
ir::StrideZeros strideZerosOf(const passes::PreparedKernel& kernel, std::span<const ir::Binding> bindings) {
  constexpr unsigned zerosOfAWord = 2;
  ir::StrideZeros all{};
  for (size_t index = 0; index < kernel.strides.size(); ++index) {
    const passes::Stride& stride = kernel.strides[index];
    const ir::Binding& binding = bindings[stride.argument];
    if (!binding.bytes || stride.offset >= binding.length) continue;
    const unsigned zeros = std::countr_zero(static_cast<const uint8_t*>(binding.bytes)[stride.offset]);
    all[index] =
        zeros >= stride.usefulZeros ? stride.usefulZeros : std::min(zeros, stride.isInBytes ? zerosOfAWord : 0);
  }
  return all;
}

// Empty if there are none. The checker's code knows none.
std::vector<uint64_t> settingsOf(const passes::PreparedKernel& kernel, std::span<const ir::Binding> bindings,
                                 const ir::Variant& variant) {
  std::vector<uint64_t> settings;
  for (size_t index = 0; index < bindings.size() && kernel.events.empty(); ++index) {
    const ir::ArgumentKind kind = kernel.arguments[index].kind;
    if ((kind != ir::ArgumentKind::Texture && kind != ir::ArgumentKind::Sampler) || !kernel.uses[index].read) continue;
    settings.resize(bindings.size());
    if (kind == ir::ArgumentKind::Sampler) {
      settings[index] = *static_cast<const uint64_t*>(bindings[index].bytes);
      continue;
    }
    const auto& record = *static_cast<const ir::TextureRecord*>(bindings[index].bytes);
    settings[index] = settings[passes::texelsOf(kernel, index)] =
        record.format | ir::TexelFormat::alignedRowsField.with(variant.isInline(index) && record.hasAlignedRows());
  }
  return settings;
}

// Past the first few, a launch takes a pattern that it fulfils, or else what it has in common with all of them. So
// their number stays small.
ir::StrideZeros chooseStrides(std::vector<ir::StrideZeros>& known, ir::StrideZeros actual) {
  if (std::ranges::count(known, actual) > 0) return actual;
  if (known.size() < maxExactStrides) return known.emplace_back(actual);
  for (const ir::StrideZeros& other : known)
    if (std::ranges::equal(other, actual, std::less_equal())) return other;
  for (const ir::StrideZeros& other : known) std::ranges::transform(other, actual, actual.begin(), std::ranges::min);
  return known.emplace_back(actual);
}

} // namespace

bool isConstantReference(const ir::Argument& argument) {
  switch (argument.kind) {
  case ir::ArgumentKind::ConstantBuffer: return argument.isReference;
  case ir::ArgumentKind::Texture:
  case ir::ArgumentKind::Sampler: return true;
  case ir::ArgumentKind::Texels:
  case ir::ArgumentKind::DeviceBuffer:
  case ir::ArgumentKind::Threadgroup: return false;
  }
  __builtin_unreachable();
}

Variants::Known& Variants::find(const ir::Variant& variant) {
  const auto found = std::ranges::find(known_, variant, &Known::variant);
  return found != known_.end() ? *found : known_.emplace_back(Known{variant});
}

ir::Variant Variants::choose(const ir::Launch& launch, OptionalFacts wanted) {
  ir::Variant variant = exactVariant(kernel_, launch, wanted);
  std::vector<uint64_t> settings = settingsOf(kernel_, launch.bindings, variant);
  const std::lock_guard lock(mutex_);
  const auto exact = std::ranges::find(known_, variant, &Known::variant);
  if (exact == known_.end()) {
    if (specialized_ < maxSpecializedVariants)
      ++specialized_;
    else
      variant = generalVariant(kernel_, launch);
  }
  Known& known = exact != known_.end() ? *exact : find(variant);
  if (wanted.strideZeros && !known.isReserved && launch.threadCount() >= fewestThreadsForStrides)
    variant.strideZeros = chooseStrides(known.strides, strideZerosOf(kernel_, launch.bindings));
  if (settings.empty()) return variant;
  const bool isNew = std::ranges::count(known.settings, settings) == 0;
  if (isNew && known.settings.size() == maxKnownSettings) return variant;
  if (isNew) known.settings.push_back(settings);
  variant.settings = std::move(settings);
  return variant;
}

std::vector<ir::Variant> Variants::reserve(const ir::Extent& groupSize, OptionalFacts wanted) {
  // A grid is large enough for any threshold, and has its threadgroups in a row or in a column.
  constexpr uint32_t far = 1 << 20;
  const auto [x, y, z] = groupSize;
  std::vector<ir::Variant> variants;
  for (const ir::Extent threads : {ir::Extent{x, far * y, z}, ir::Extent{far * x, y, z}})
    for (const uint64_t length : {1, 1 << 30})
      for (const SetBytes setBytes : {SetBytes::Never, SetBytes::ForReferences, SetBytes::ForPointersToo})
        variants.push_back(
            exactVariant(kernel_, {threads, groupSize, separateBindings(kernel_, length, setBytes)}, wanted));
  const std::lock_guard lock(mutex_);
  for (const ir::Variant& variant : variants) find(variant).isReserved = true;
  return variants;
}

} // namespace metalloid::engine
