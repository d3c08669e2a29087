#include "coherence/host_pages.hpp"

#include "coherence/file_views.hpp"
#include "coherence/mapping_share.hpp"
#include "coherence/mapping_traits.hpp"
#include "coherence/pagemap.hpp"
#include "coherence/userfault.hpp"

#include <unistd.h>

#include <atomic>
#include <optional>
#include <utility>

namespace metalloid::coherence {
namespace {

class PlainPages : public HostPages {
public:
  PlainPages(uint64_t size, bool followsContents)
      : HostPages(nullptr), memory_(size), followsContents_(followsContents) {
    view_ = backDoor_ = memory_.data();
    madvise(view_, size, MADV_HUGEPAGE);
  }

  Abilities abilities() const override { return {.followsContents = followsContents_}; }

private:
  Mapping memory_;
  const bool followsContents_;
};

// A page is protected by unmapping it from the view, and any touch maps it again. So one that was only read counts as
// written too.
class TouchedPages : public HostPages {
public:
  static inline std::atomic<size_t> count = 0;

  explicit TouchedPages(uint64_t size) : HostPages(nullptr), views_(size) {
    view_ = views_.view();
    backDoor_ = views_.backDoor();
    views_.forbidHugePages();
    pagemap::lookForSwapping();
    trustedAt_.assign(divideUp(size, blockSize), pagemap::swapCount());
    ++count;
  }
  ~TouchedPages() override { --count; }

  Abilities abilities() const override { return {.seesWrites = true}; }

  std::vector<Range> written(Range range) override {
    if (!isTrusted(range)) return {range};
    const uint64_t base = reinterpret_cast<uint64_t>(view_);
    std::vector<Range> runs = pagemap::mapped({base + range.begin, base + roundUp(range.end, getpagesize())});
    for (Range& run : runs) run = range.within({run.begin - base, run.end - base});
    return runs;
  }

  void protect(Range range) override { views_.unmapWithTables(range); }

private:
  // Swapping out a page erases the record of its touch.
  bool isTrusted(Range range) {
    const auto blocks = std::span(trustedAt_).subspan(range.begin / blockSize, divideUp(range.size(), blockSize));
    const uint64_t now = pagemap::swapCount();
    if (std::cmp_equal(std::ranges::count(blocks, now), blocks.size())) return true;
    std::ranges::fill(blocks, now);
    return false;
  }

  MappingShare share_;
  FileViews views_;
  std::vector<uint64_t> trustedAt_; // for each block, the swap count when it was last looked at
};

// A file that is mapped read-only, such as a model's weights. It is taken not to change.
class ConstantPages : public HostPages {
public:
  explicit ConstantPages(std::span<std::byte> memory)
      : HostPages(memory.data()), isSent_(divideUp(memory.size(), page_)) {}

  Abilities abilities() const override { return {.seesWrites = true}; }
  bool isWritable() const override { return false; }
  bool isConstant() const override { return true; }

  std::vector<Range> written(Range range) override {
    std::vector<Range> runs;
    if (unsent_ == 0) return runs;
    const auto end = at(roundUp(range.end, page_));
    for (auto first = at(range.begin); (first = std::find(first, end, 0)) != end;) {
      const auto last = std::find(first, end, 1);
      runs.push_back(range.within({(first - at(0)) * page_, (last - at(0)) * page_}));
      first = last;
    }
    return runs;
  }

  void protect(Range range) override {
    for (uint8_t& isSent : std::span(at(range.begin), at(roundUp(range.end, page_))))
      unsent_ -= std::exchange(isSent, 1) == 0;
  }

private:
  std::vector<uint8_t>::iterator at(uint64_t offset) { return isSent_.begin() + ptrdiff_t(offset / page_); }

  const uint64_t page_ = getpagesize();
  std::vector<uint8_t> isSent_;
  size_t unsent_ = isSent_.size();
};

// Memory that cannot be written through `view`, though it may change in other ways.
class ReadOnlyPages : public HostPages {
public:
  using HostPages::HostPages;
  bool isWritable() const override { return false; }
};

// Programs wrap a few bytes for a single copy, so the system is asked about them only if a kernel may write there.
class SmallPages : public HostPages {
public:
  explicit SmallPages(std::span<std::byte> memory) : HostPages(memory.data()), memory_(memory) {}

  bool isWritable() const override {
    return isWritable_ ? *isWritable_ : isWritable_.emplace(traitsOf(memory_).isWritable);
  }

private:
  const std::span<std::byte> memory_;
  mutable std::optional<bool> isWritable_;
};

class WatchedPages : public HostPages {
public:
  // Over the program's own memory.
  WatchedPages(std::span<std::byte> memory, Abilities abilities) : HostPages(memory.data()), abilities_(abilities) {
    watch_.emplace(memory, abilities, nullptr);
  }

  // Over new memory, whose pages are hidden.
  WatchedPages(uint64_t size, Abilities abilities, FaultHandler& handler)
      : HostPages(nullptr), abilities_(abilities), views_(size) {
    view_ = views_->view();
    backDoor_ = views_->backDoor();
    watch_.emplace(std::span(view_, size), abilities, &handler);
    // After mlockall, a new mapping has all its pages from the start.
    views_->unmap({0, size});
  }

  Abilities abilities() const override { return abilities_; }

  std::vector<Range> written(Range range) override {
    return abilities_.seesWrites ? watch_->written(range) : std::vector{range};
  }

  void protect(Range range) override {
    if (abilities_.seesWrites) watch_->protect(range);
  }

  void hide(Range range) override { views_->unmap(range); }

  void reveal(Range range, bool protect) override {
    watch_->map(range, protect && abilities_.seesWrites,
                [this](Range hole) { madvise(backDoor_ + hole.begin, hole.size(), MADV_POPULATE_WRITE); });
  }

  void stopServing() override { watch_.reset(); }

private:
  MappingShare share_;
  Abilities abilities_;
  std::optional<FileViews> views_;
  std::optional<Watch> watch_;
};

template <class Pages, class... Arguments> std::unique_ptr<HostPages> tryMaking(Arguments&&... arguments) {
  try {
    return std::make_unique<Pages>(std::forward<Arguments>(arguments)...);
  } catch (const std::system_error&) {
    return nullptr;
  }
}

} // namespace

Abilities permitted(Abilities wanted) {
  const Abilities available = wanted.seesWrites || wanted.hidesPages ? userfaultAbilities() : Abilities();
  return {.seesWrites = wanted.seesWrites && available.seesWrites,
          .hidesPages = wanted.hidesPages && available.hidesPages,
          .seesTouches = wanted.seesTouches && pagemap::isReadable(),
          .followsContents = wanted.followsContents};
}

void prepareToAcquire() {
  if (TouchedPages::count > 0) pagemap::lookForSwapping();
}

std::unique_ptr<HostPages> allocatePages(uint64_t size, Abilities abilities, FaultHandler& handler) {
  std::unique_ptr<HostPages> pages;
  if (abilities.hidesPages)
    pages = tryMaking<WatchedPages>(size, abilities, handler);
  else if (abilities.seesTouches && size > blockSize)
    pages = tryMaking<TouchedPages>(size);
  return pages ? std::move(pages) : std::make_unique<PlainPages>(size, abilities.followsContents);
}

std::unique_ptr<HostPages> borrowPages(std::span<std::byte> memory, Abilities abilities) {
  if (memory.size() <= blockSize) return std::make_unique<SmallPages>(memory);
  const MappingTraits traits = traitsOf(memory);
  if (traits.isConstant) return std::make_unique<ConstantPages>(memory);
  if (!traits.isWritable) return std::make_unique<ReadOnlyPages>(memory.data());
  // Shared memory can be written through mappings that we do not watch.
  if (abilities.seesWrites && !traits.isShared)
    if (auto pages = tryMaking<WatchedPages>(memory, Abilities{.seesWrites = true})) return pages;
  return std::make_unique<HostPages>(memory.data());
}

} // namespace metalloid::coherence
