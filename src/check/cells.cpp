#include "check/cells.hpp"

#include <thread>

namespace metalloid::check {

Stamp& Cells::grow(uint32_t index) {
  if (layers_ < maxLayers) {
    stamps_[layers_] = arena_->take(count());
    ++layers_;
  }
  return at(layers_ - 1, index);
}

void Cells::refine(unsigned shift) {
  Cells finer(*arena_, bytes_);
  finer.shift_ = shift;
  for (unsigned layer = 0; layer < layers_; ++layer) {
    finer.grow(0);
    for (size_t index = 0; index < finer.count(); ++index) finer.at(layer, index) = at(layer, indexOf(index << shift));
  }
  *this = finer;
}

void DeviceShadow::Page::wait() {
  for (unsigned tries = 0; isLocked_.load(std::memory_order_relaxed) || isLocked_.exchange(true); ++tries)
    if (tries > 1000) std::this_thread::yield();
}

void DeviceShadow::Cursor::turnTo(uint64_t address) {
  leave();
  const uint64_t number = address / regionSize;
  auto& [known, region] = recent_[number % recent_.size()];
  if (!region || known != number) {
    const std::lock_guard lock(shadow_.mutex_);
    const auto [entry, isNew] = shadow_.regions_.try_emplace(number);
    region = &entry->second;
    if (isNew)
      for (Page& page : *region) page.cells = Cells(shadow_.arena_, pageSize);
    known = number;
  }
  pageNumber_ = address / pageSize;
  page_ = &(*region)[pageNumber_ % pagesInARegion];
  page_->lock();
}

} // namespace metalloid::check
