#include "coherence/mirror.hpp"

#include "coherence/merge.hpp"
#include "coherence/ranges.hpp"
#include "support/error.hpp"
#include "support/spread.hpp"

#include <atomic>
#include <cstring>
#include <stdexcept>
#include <utility>

namespace metalloid::coherence {
namespace {

constexpr uint64_t comparedAtOnce = 4 * kibibyte;

// A fault waits for at most one piece. The rest of its window is read ahead.
constexpr uint64_t pieceSize = 2 * mebibyte, largestWindow = 64 * mebibyte;

// After so many faults the host is taken to want most of the buffer.
constexpr unsigned manyFaults = 64;

// Looking for writes costs time at each acquire, and hidden blocks need no looking. So blocks that kernels only read
// stay visible only while they are few, and the host goes on writing to them.
constexpr uint64_t mostLeftVisible = mebibyte;
constexpr unsigned mostQuietScans = 8;

// A fault takes several times as long as fetching one block. So a block that the host keeps coming back to, between
// kernels that write it, is hidden only now and then, to see whether the host still does.
constexpr unsigned visitsForHabit = 3, visitsBetweenChecks = 8;

// A program that follows the rule of `on-contents` may take its pointer while earlier work is still queued.
constexpr unsigned mostUsesAfterContents = 16;

// The user is told when the process has copied so much that may not have changed, or that nobody may read.
constexpr uint64_t mostBlindlyCopied = 4096 * mebibyte;

void copyRange(std::byte* to, const std::byte* from, Range range) {
  std::memcpy(to + range.begin, from + range.begin, range.size());
}

} // namespace

void Mirror::Flags::reset(uint64_t size, bool value) { flags_.assign(divideUp(size, blockSize), value); }

void Mirror::Flags::set(Range range, bool value) {
  std::memset(&flags_[range.begin / blockSize], value, divideUp(range.size(), blockSize));
}

std::vector<Range> Mirror::Flags::runs(Range range, bool value) const {
  const auto find = [&](uint64_t from, bool wanted) {
    if (from >= range.end) return range.end;
    const size_t count = divideUp(range.end - from, blockSize);
    const auto* found = static_cast<const uint8_t*>(std::memchr(&flags_[from / blockSize], wanted, count));
    return found ? (found - flags_.data()) * blockSize : range.end;
  };
  std::vector<Range> result;
  for (uint64_t begin = find(range.begin, value); begin < range.end; begin = find(result.back().end, value))
    result.push_back({begin, find(begin, !value)});
  return result;
}

Mirror::Mirror(std::unique_ptr<Link> link, uint64_t size, Abilities abilities, bool holdsZeros)
    : size_(size), abilities_(abilities), link_(std::move(link)), holdsZeros_(holdsZeros) {}

Mirror::Mirror(std::unique_ptr<Link> link, std::span<std::byte> memory, Abilities abilities)
    : size_(memory.size()), abilities_(abilities), link_(std::move(link)), isBorrowed_(true) {
  adopt(borrowPages(memory, abilities), false);
}

Mirror::~Mirror() {
  listing_.reset();
  if (pages_) pages_->stopServing();
}

std::byte* Mirror::view() {
  if (!view_)
    std::call_once(viewMade_, [this] {
      auto pages = allocatePages(size_, abilities_, *this);
      const std::lock_guard lock(mutex_);
      link_->offerForPinning(pages->backDoor());
      adopt(std::move(pages), !holdsZeros_);
      list();
    });
  if (abilities_.followsContents && !isBorrowed_) revealAll();
  return view_;
}

bool Mirror::sendRows(const RowCopy& copy) {
  const std::lock_guard lock(mutex_);
  if (hasView()) return false;
  holdsZeros_ = false;
  list();
  link_->sendRows(copy);
  return true;
}

bool Mirror::fetchRows(const RowCopy& copy) {
  const std::lock_guard lock(mutex_);
  if (hasView()) return false;
  link_->fetchRows(copy);
  return true;
}

const std::byte* Mirror::currentBorrowedView() {
  const std::lock_guard lock(mutex_);
  return isBorrowed_ && writers_ == 0 ? view_.load() : nullptr;
}

void Mirror::revealAll() {
  const std::lock_guard lock(mutex_);
  uses_ = 0;
  reveal({0, size_}, false);
}

// Only memory that we allocate can be behind the device's once the work is done.
void Mirror::list() {
  if (!listing_ && (!pages_ || pages_->abilities().defersFetches())) listing_.emplace(*this);
}

uint64_t Mirror::fetchSome(uint64_t most) {
  if (!hasView()) {
    if (size_ > most) return 0;
    // Making the view would complain of a lost device, though nobody has read anything.
    link_->inspect({0, 1}, [](Range, const std::byte*) {});
    view();
    if (!pages_->abilities().hidesPages) return size_;
  }
  const std::lock_guard lock(mutex_);
  const std::vector<Range> stale = isStale_.runs({0, size_}, true);
  if (stale.empty()) return 0;
  const Range window{stale[0].begin, stale[0].begin + largestWindow};
  uint64_t fetched = 0;
  for (const Range run : stale)
    if (const Range part = run.within(window); !part.empty()) {
      link_->fetch(part, pages_->backDoor());
      isStale_.set(part, false);
      fetched += part.size();
    }
  return fetched;
}

void Mirror::adopt(std::unique_ptr<HostPages> pages, bool isStale) {
  const bool isHidden = pages->abilities().defersFetches();
  isVisible_.reset(size_, !isHidden);
  isStale_.reset(size_, isStale);
  hasTwin_.reset(size_, false);
  wasRewritten_.resize(size_ / pieceSize + 1);
  pages_ = std::move(pages);
  if (!isHidden) refresh({0, size_});
  view_ = pages_->view();
}

Range Mirror::blocksAround(Range range) const {
  return {roundDown(range.begin, blockSize), std::min(roundUp(range.end, blockSize), size_)};
}

void Mirror::acquire(Range range, bool writes) {
  const std::lock_guard lock(mutex_);
  const bool mayBeOnlyUse = isBorrowed_ && !std::exchange(wasAcquired_, true);
  if (pages_ && !isBeingReplaced_) {
    ahead_.clear();
    const Abilities abilities = pages_->abilities();
    const std::vector<Range> visible = isVisible_.runs(blocksAround(range), true);
    if (writes) visits_ = visible.empty() ? 0 : visits_ + 1;
    const bool hides = abilities.hidesPages && shouldHide(visible, writes);
    // Where writes go unseen, comparing a small buffer is quicker than sending it.
    const bool needsTwin = !hides && ((writes && pages_->isWritable()) ||
                                      (!abilities.seesWrites && range.size() <= blockSize && !mayBeOnlyUse));
    // Without a back door, the merge after this work would fault on every protected page.
    const bool protects = !hides && !(writes && pages_->backDoor() == pages_->view());
    bool sent = false;
    for (const Range run : visible) {
      // Hiding comes first, so that no write slips in after the scan.
      if (hides) pages_->hide(run);
      for (const Range part : hasTwin_.runs(run, true)) sent |= sendDifferences(part, protects);
      for (const Range part : hasTwin_.runs(run, false)) {
        if (needsTwin)
          sendAndKeepTwin(part);
        else
          sent |= sendWritten(part, hides);
      }
      if (hides) markHidden(run);
    }
    quietScans_ = sent || hides || visible.empty() ? 0 : quietScans_ + 1;
    if (abilities.followsContents && !visible.empty()) takeBack(range, writes);
  }
  writers_ += writes;
  holdsZeros_ &= !writes;
  if (writes) list();
}

// A buffer that is made to receive one copy then needs no twin.
void Mirror::acquireToReplace() {
  {
    const std::lock_guard lock(mutex_);
    isBeingReplaced_ |= isBorrowed_ && !wasAcquired_ && pages_->isWritable();
  }
  acquire({0, size_}, true);
}

void Mirror::cancelReplacing() {
  const std::lock_guard lock(mutex_);
  isBeingReplaced_ = false;
}

// Work that writes is likely to be followed by the host's reading. A block at an edge may hold another buffer's bytes.
void Mirror::takeBack(Range range, bool writes) {
  if (++uses_ < mostUsesAfterContents && (writes || writers_ > 0)) return;
  const Range inner{roundUp(range.begin, blockSize), range.end == size_ ? size_ : roundDown(range.end, blockSize)};
  if (!inner.empty()) markHidden(inner);
}

void Mirror::countBlindCopy(uint64_t size) {
  blindlyCopied_ += size;
  // Each byte may fairly go there and back.
  if (isBorrowed_ || abilities_.defersFetches() || blindlyCopied_ <= 2 * size_) return;
  static std::atomic<uint64_t> total = 0;
  if (const uint64_t before = total.fetch_add(size); before < mostBlindlyCopied && before + size >= mostBlindlyCopied)
    complain("whole shared buffers keep crossing the bus, since this process cannot learn when the host uses them. If "
             "the program calls contents() before each use, set METALLOID_COHERENCE=on-contents. Otherwise see what "
             "`metalloid info` advises");
}

void Mirror::release(Range range) {
  const std::lock_guard lock(mutex_);
  --writers_;
  if (!pages_ || !pages_->isWritable()) return;
  range = blocksAround(range);
  if (std::exchange(isBeingReplaced_, false)) {
    link_->fetch({0, size_}, pages_->backDoor());
    if (writers_ > 0) keepTwin({0, size_});
    return;
  }
  for (const Range run : isVisible_.runs(range, false)) isStale_.set(run, true);
  for (const Range run : hasTwin_.runs(range, true)) mergeFromDevice(run);
}

bool Mirror::shouldHide(std::span<const Range> visible, bool writes) const {
  uint64_t total = 0;
  for (const Range run : visible) total += run.size();
  if (!pages_->abilities().seesWrites) return true;
  if (writes) return total > blockSize || visits_ < visitsForHabit || visits_ % visitsBetweenChecks == 0;
  return total > mostLeftVisible || quietScans_ >= mostQuietScans;
}

void Mirror::markHidden(Range range) {
  for (const Range run : hasTwin_.runs(range, true)) madvise(twin() + run.begin, run.size(), MADV_DONTNEED);
  hasTwin_.set(range, false);
  isVisible_.set(range, false);
  faults_ = 0;
}

void Mirror::serve(uint64_t offset, bool isWrite) {
  const std::lock_guard lock(mutex_);
  // Another thread's fault came first, or the system took the page back, and with it the record of any write.
  if (isVisible_.at(offset)) return pages_->reveal({offset, offset + 1}, false);

  // A host that works its way forward gets as much again as lies behind it.
  const uint64_t block = roundDown(offset, blockSize);
  const std::vector<Range> gaps = isVisible_.runs({block - std::min(block, largestWindow), block}, false);
  const uint64_t behind = gaps.empty() ? std::min(block, largestWindow) : block - gaps.back().end;
  // It is also taken to write all that it passes, which saves a fault on each page.
  const bool protect = !isWrite || behind < 2 * blockSize;
  const Range window = blocksAround({block, block + std::max(behind, blockSize)});
  const Range piece = window.within({block, block + pieceSize});
  reveal(piece, protect);
  if (piece.end < window.end) ahead_.emplace_back(Range{piece.end, window.end}, protect);
  if (++faults_ > manyFaults && behind == 0)
    ahead_.emplace_back(blocksAround({roundDown(block, pieceSize), roundDown(block, pieceSize) + pieceSize}), true);
}

bool Mirror::readAhead() {
  const std::lock_guard lock(mutex_);
  if (ahead_.empty()) return false;
  auto& [window, protect] = ahead_.front();
  const Range piece = window.within({window.begin, window.begin + pieceSize});
  reveal(piece, protect);
  window.begin = piece.end;
  if (window.empty()) ahead_.pop_front();
  return !ahead_.empty();
}

void Mirror::reveal(Range range, bool protect) {
  for (const Range run : isVisible_.runs(range, false)) {
    refresh(run);
    isVisible_.set(run, true);
    pages_->reveal(run, protect);
  }
}

// Readies blocks that the program cannot touch yet for becoming visible.
void Mirror::refresh(Range range) {
  try {
    for (const Range run : isStale_.runs(range, true)) link_->fetch(run, pages_->backDoor());
    if (writers_ > 0) keepTwin(range);
  } catch (const std::runtime_error& problem) {
    // The program is only reading memory, and has no call to fail.
    if (static std::atomic_flag said; !said.test_and_set())
      complain(fmt::format("a shared buffer keeps its old contents, as the GPU's cannot be read: {}", problem.what()));
  }
  isStale_.set(range, false);
}

std::byte* Mirror::twin() { return (twin_ ? *twin_ : twin_.emplace(size_)).data(); }

void Mirror::keepTwin(Range range) {
  copyRange(twin(), pages_->backDoor(), range);
  hasTwin_.set(range, true);
}

// A fault on a protected page costs ten times as much as sending it. So where the host keeps rewriting a whole piece,
// only its first page is protected, which shows when the host has stopped.
void Mirror::protectWritten(Range run) {
  for (uint64_t at = roundDown(run.begin, pieceSize); at < run.end; at += pieceSize) {
    const Range piece = run.within({at, at + pieceSize});
    const bool isWhole = piece.size() == pieceSize;
    const bool isHabit = std::exchange(wasRewritten_[at / pieceSize], isWhole) && isWhole;
    pages_->protect(isHabit ? Range{at, at + 1} : piece);
  }
}

// In each of these, a page is protected before it is read, so that a write that the copy misses is seen next time.

bool Mirror::sendWritten(Range range, bool isHidden) {
  const std::vector<Range> written = pages_->written(range);
  if (!isHidden)
    for (const Range run : written) protectWritten(run);
  link_->send(written, pages_->backDoor());
  if (!pages_->abilities().seesWrites) countBlindCopy(range.size());
  return !written.empty();
}

void Mirror::sendAndKeepTwin(Range range) {
  // The copy precedes the scan, so that wherever the scan finds no write, the twin equals the device's bytes.
  copyRange(twin(), pages_->backDoor(), range);
  const std::vector<Range> written = pages_->written(range);
  if (pages_->abilities().seesWrites)
    for (const Range run : written) {
      protectWritten(run);
      copyRange(twin(), pages_->backDoor(), run);
    }
  link_->send(written, twin());
  hasTwin_.set(range, true);
}

bool Mirror::sendDifferences(Range range, bool protect) {
  const std::byte* host = pages_->backDoor();
  std::vector<Range> changed;
  for (const Range run : pages_->written(range)) {
    if (protect) protectWritten(run);
    for (uint64_t at = run.begin; at < run.end; at += comparedAtOnce)
      if (const Range page = run.within({at, at + comparedAtOnce});
          std::memcmp(host + at, twin() + at, page.size()) != 0)
        append(changed, page);
  }
  if (writers_ == 0) {
    for (const Range run : changed) copyRange(twin(), host, run);
    link_->send(changed, twin());
    return !changed.empty();
  }
  // A kernel may be writing other bytes of these pages.
  std::vector<std::byte> now;
  for (const Range run : changed)
    for (uint64_t at = run.begin; at < run.end; at += pieceSize) {
      const Range piece = run.within({at, at + pieceSize});
      now.assign(host + piece.begin, host + piece.end);
      link_->patch(piece, now.data(), twin() + at);
      std::ranges::copy(now, twin() + at);
    }
  return !changed.empty();
}

void Mirror::mergeFromDevice(Range range) {
  std::byte *host = pages_->backDoor(), *agreed = twin();
  const auto merge = [&](Range piece, const std::byte* device) {
    mergeChanges(std::span(device, piece.size()), agreed + piece.begin, host + piece.begin);
  };
  spread(range.size(), 4 * pieceSize,
         [&](Range part) { link_->inspect({range.begin + part.begin, range.begin + part.end}, merge); });
  countBlindCopy(range.size());
}

} // namespace metalloid::coherence
