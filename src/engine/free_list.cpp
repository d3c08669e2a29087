#include "engine/free_list.hpp"

namespace metalloid::engine {

Range FreeList::give(Range range) {
  if (const auto after = endByBegin_.find(range.end); after != endByBegin_.end()) {
    range.end = after->second;
    forget({after->first, after->second});
  }
  if (const auto next = endByBegin_.lower_bound(range.begin);
      next != endByBegin_.begin() && std::prev(next)->second == range.begin) {
    const auto before = std::prev(next);
    range.begin = before->first;
    forget({before->first, before->second});
  }
  insert(range);
  return range;
}

std::optional<Range> FreeList::take(uint64_t size, uint64_t alignment) {
  auto fit = sizeAndBegin_.lower_bound({size, 0});
  if (fit != sizeAndBegin_.end() && roundUp(fit->second, alignment) + size > fit->second + fit->first)
    fit = sizeAndBegin_.lower_bound({size + alignment - 1, 0});
  if (fit == sizeAndBegin_.end()) return std::nullopt;
  const Range whole{fit->second, fit->second + fit->first};
  const uint64_t begin = roundUp(whole.begin, alignment);
  forget(whole);
  insert({whole.begin, begin});
  insert({begin + size, whole.end});
  return Range{begin, begin + size};
}

void FreeList::forget(Range range) {
  endByBegin_.erase(range.begin);
  sizeAndBegin_.erase({range.size(), range.begin});
}

uint64_t FreeList::largest(uint64_t alignment) const {
  uint64_t most = 0;
  for (const auto& [begin, end] : endByBegin_) most = std::max(most, end - std::min(end, roundUp(begin, alignment)));
  return most;
}

void FreeList::insert(Range range) {
  if (range.empty()) return;
  endByBegin_.emplace(range.begin, range.end);
  sizeAndBegin_.emplace(range.size(), range.begin);
}

} // namespace metalloid::engine
