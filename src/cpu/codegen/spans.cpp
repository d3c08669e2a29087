#include "cpu/codegen/spans.hpp"

using namespace llvm;

namespace metalloid::cpu {
namespace {

constexpr unsigned minRunLength = 4;
// A span may cover this many times the bytes that its lanes want.
constexpr unsigned maxSpread = 4;

} // namespace

Spans findSpans(const passes::LanePattern& pattern, unsigned laneCount, unsigned elementSize, unsigned count) {
  if (pattern.runLength < minRunLength) return {};
  const auto& offsets = pattern.offsets;
  Spans spans;
  spans.sources.resize(laneCount * count);
  for (unsigned first = 0; first < laneCount; first += pattern.runLength) {
    auto lanes = to_vector(seq(first, first + std::min(pattern.runLength, laneCount)));
    sort(lanes, [&](unsigned a, unsigned b) { return std::pair(offsets[a], a) < std::pair(offsets[b], b); });
    spans.reach = std::max(spans.reach, uint64_t(offsets[lanes.back()]) - uint64_t(offsets[lanes.front()]));
    for (auto [rank, lane] : enumerate(lanes)) {
      const uint64_t gap = rank == 0 ? UINT64_MAX : uint64_t(offsets[lane]) - uint64_t(offsets[lanes[rank - 1]]);
      if (gap > maxSpread * count * elementSize || gap % elementSize != 0) spans.all.push_back({lane, {}});
      // More are no faster than a gather.
      if (spans.all.size() > laneCount / 2) return {};
      Span& span = spans.all.back();
      const uint64_t distance = offsets[lane] - offsets[span.lowestLane];
      const unsigned start = distance / elementSize;
      span.owners.resize(start + count, -1);
      for (unsigned part = 0; part < count; ++part) {
        spans.sources[lane * count + part] = {spans.all.size() - 1, start + part};
        spans.isShared |= std::exchange(span.owners[start + part], int(lane * count + part)) >= 0;
      }
    }
  }
  spans.hasHoles = any_of(spans.all, [](const Span& span) { return is_contained(span.owners, -1); });
  return spans;
}

} // namespace metalloid::cpu
