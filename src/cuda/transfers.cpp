#include "cuda/transfers.hpp"

#include "cuda/copy_rows.hpp"
#include "support/quota.hpp"

#include <unistd.h>

#include <array>
#include <cstring>

namespace metalloid::cuda {
namespace {

constexpr uint64_t stagingSize = mebibyte, segmentSize = 32 * mebibyte;

// if (i < size && now[i] != before[i]) to[i] = now[i], for one byte a thread.
constexpr const char* patchPtx = R"(
.version 6.0
.target sm_70
.address_size 64
.entry metalloid_patch(.param .u64 to, .param .u64 now, .param .u64 before, .param .u64 size) {
  .reg .pred stop;
  .reg .u16 fresh, old;
  .reg .u32 block, width, thread;
  .reg .u64 i, at;
  mov.u32 block, %ctaid.x;
  mov.u32 width, %ntid.x;
  mov.u32 thread, %tid.x;
  mad.lo.u32 thread, block, width, thread;
  cvt.u64.u32 i, thread;
  ld.param.u64 at, [size];
  setp.ge.u64 stop, i, at;
  @stop ret;
  ld.param.u64 at, [now];
  add.u64 at, at, i;
  ld.global.u8 fresh, [at];
  ld.param.u64 at, [before];
  add.u64 at, at, i;
  ld.global.u8 old, [at];
  setp.eq.u16 stop, fresh, old;
  @stop ret;
  ld.param.u64 at, [to];
  add.u64 at, at, i;
  st.global.u8 [at], fresh;
  ret;
})";

// Pinned pages cannot be swapped or moved, so no more than half of what the process may use are.
class PinningBudget {
public:
  static bool take(uint64_t size) {
    if (taken_.fetch_add(size) + size <= usableMemory() / 2) return true;
    giveBack(size);
    return false;
  }
  static void giveBack(uint64_t size) { taken_ -= size; }

private:
  static inline std::atomic<uint64_t> taken_ = 0;
};

// Each fits in a lane's staging memory.
std::vector<RowCopy> piecesOf(const RowCopy& copy) {
  std::vector<RowCopy> pieces;
  if (copy.size == 0) return pieces;
  const uint64_t rowsAtOnce = std::max<uint64_t>(stagingSize / copy.size, 1);
  for (uint64_t row = 0; row < copy.rows; row += rowsAtOnce)
    for (uint64_t done = 0; done < copy.size; done += stagingSize) {
      pieces.push_back(copy.only({row, std::min(row + rowsAtOnce, copy.rows)}).moved(done, done));
      pieces.back().size = std::min(stagingSize, copy.size - done);
    }
  return pieces;
}

// The two legs of a piece's way.
RowCopy intoStaging(const RowCopy& piece, std::byte* staging) {
  return {reinterpret_cast<uint64_t>(staging), piece.from, piece.size, piece.rows, piece.size, piece.fromStride};
}

RowCopy outOfStaging(const RowCopy& piece, const std::byte* staging) {
  return {piece.to, reinterpret_cast<uint64_t>(staging), piece.size, piece.rows, piece.toStride, piece.size};
}

} // namespace

// Two lanes, so that the host works on one lane's pinned staging memory while the other's is on the bus.
class Transfers::Channel {
public:
  struct Lane {
    Handle stream = nullptr;
    std::byte* staging = nullptr;
    bool isBusy = false;

    void wait() {
      if (std::exchange(isBusy, false)) driver().cuStreamSynchronize(stream);
    }
  };

  explicit Channel(Context& context) {
    void* staging = nullptr;
    driver().cuMemHostAlloc(&staging, lanes_.size() * stagingSize, 0);
    for (size_t i = 0; i < lanes_.size(); ++i)
      lanes_[i] = {context.newStream(true), static_cast<std::byte*>(staging) + i * stagingSize};
  }

  // The other lane, once it is idle, and taken to be busy from now on.
  Lane& next() {
    Lane& lane = lanes_[current_ ^= 1];
    lane.wait();
    lane.isBusy = true;
    return lane;
  }

  void wait() {
    for (Lane& lane : lanes_) lane.wait();
  }

private:
  std::array<Lane, 2> lanes_;
  size_t current_ = 0;
};

// A channel for one thread's use, with the context current.
class Transfers::Lease {
public:
  explicit Lease(Transfers& owner) : owner_(owner), scope_(owner.context_.enter()) {
    std::unique_lock lock(owner_.mutex_);
    if (owner_.idle_.empty()) {
      lock.unlock();
      channel_ = std::make_unique<Channel>(owner_.context_);
    } else {
      channel_ = std::move(owner_.idle_.back());
      owner_.idle_.pop_back();
    }
  }

  ~Lease() {
    const std::lock_guard lock(owner_.mutex_);
    owner_.idle_.push_back(std::move(channel_));
  }

  Channel* operator->() const { return channel_.get(); }

private:
  Transfers& owner_;
  Context::Scope scope_;
  std::unique_ptr<Channel> channel_;
};

// The driver is never handed memory that is not pinned. It would touch it with its own locks held, and a hidden page
// needs the driver in order to appear.
class Transfers::Link : public coherence::Link {
public:
  Link(Transfers& owner, Address address, uint64_t size) : owner_(owner), address_(address), size_(size) {}

  ~Link() override {
    for (size_t index = 0; index < segments_.size(); ++index)
      if (segments_[index].isPinned) {
        const Context::Scope scope = owner_.context_.reenter();
        driver().cuMemHostUnregister.attempt(pinnable_ + index * segmentSize);
        PinningBudget::giveBack(segmentAround(index * segmentSize).size());
      }
  }

  void offerForPinning(std::byte* host) override {
    if (size_ < stagingSize) return;
    pinnable_ = host;
    segments_.resize(divideUp(size_, segmentSize));
  }

  void send(std::span<const Range> ranges, const std::byte* host) override {
    if (ranges.empty()) return;
    const Lease channel(owner_);
    Channel::Lane* lane = &channel->next();
    uint64_t staged = 0;
    for (const Range range : ranges)
      forEachSegment(range, host, [&](Range rest, bool isPinned) {
        if (isPinned)
          return driver().cuMemcpyHtoDAsync(address_ + rest.begin, host + rest.begin, rest.size(), lane->stream);
        while (!rest.empty()) {
          if (staged == stagingSize) {
            lane = &channel->next();
            staged = 0;
          }
          const uint64_t size = std::min(rest.size(), stagingSize - staged);
          std::memcpy(lane->staging + staged, host + rest.begin, size);
          driver().cuMemcpyHtoDAsync(address_ + rest.begin, lane->staging + staged, size, lane->stream);
          staged += size;
          rest.begin += size;
        }
      });
    channel->wait();
  }

  void fetch(Range range, std::byte* host) override {
    const Context::Scope scope = owner_.context_.enter();
    forEachSegment(range, host, [&](Range part, bool isPinned) {
      if (!isPinned)
        return inspect(
            part, [&](Range piece, const std::byte* bytes) { std::memcpy(host + piece.begin, bytes, piece.size()); });
      const Lease channel(owner_);
      driver().cuMemcpyDtoHAsync(host + part.begin, address_ + part.begin, part.size(), channel->next().stream);
      channel->wait();
    });
  }

  void sendRows(const RowCopy& copy) override {
    const Lease channel(owner_);
    for (const RowCopy& piece : piecesOf(copy.moved(address_, 0))) {
      const Channel::Lane& lane = channel->next();
      intoStaging(piece, lane.staging).run();
      copyRows(outOfStaging(piece, lane.staging), Copy2D::Device, Copy2D::Host, lane.stream);
    }
    channel->wait();
  }

  void fetchRows(const RowCopy& copy) override {
    stage(copy, [](const RowCopy& piece, const std::byte* bytes) { outOfStaging(piece, bytes).run(); });
  }

  void inspect(Range range, const std::function<void(Range, const std::byte*)>& visit) override {
    stage({range.begin, range.begin, range.size()},
          [&](const RowCopy& piece, const std::byte* bytes) { visit({piece.to, piece.to + piece.size}, bytes); });
  }

  void patch(Range range, const std::byte* now, const std::byte* before) override {
    constexpr uint64_t half = stagingSize / 2, threadsPerBlock = 256;
    const Lease channel(owner_);
    for (uint64_t done = 0; done < range.size(); done += half) {
      const Channel::Lane& lane = channel->next();
      const Address to = address_ + range.begin + done;
      const uint64_t size = std::min(half, range.size() - done);
      // With unified addressing, a kernel reaches pinned memory at the host's own addresses.
      const void* stagedNow = std::memcpy(lane.staging, now + done, size);
      const void* stagedBefore = std::memcpy(lane.staging + half, before + done, size);
      const std::array<const void*, 4> parameters{&to, static_cast<const void*>(&stagedNow),
                                                  static_cast<const void*>(&stagedBefore), &size};
      const auto blocks = uint32_t(divideUp(size, threadsPerBlock));
      owner_.patcher().launch(lane.stream, {{blocks, 1, 1}, threadsPerBlock}, parameters.data());
    }
    channel->wait();
  }

private:
  struct Segment {
    uint64_t moved = 0;
    bool wasTried = false;
    bool isPinned = false;
  };

  // Shows each piece of the device's side, while the next is on its way.
  template <class Visit> void stage(const RowCopy& copy, Visit visit) {
    const Lease channel(owner_);
    const std::vector<RowCopy> pieces = piecesOf(copy.moved(0, address_));
    const auto request = [&](size_t index) -> Channel::Lane* {
      if (index == pieces.size()) return nullptr;
      Channel::Lane& lane = channel->next();
      copyRows(intoStaging(pieces[index], lane.staging), Copy2D::Host, Copy2D::Device, lane.stream);
      return &lane;
    };
    size_t index = 0;
    for (Channel::Lane* lane = request(0); lane; ++index) {
      Channel::Lane* following = request(index + 1);
      lane->wait();
      visit(pieces[index], lane->staging);
      lane = following;
    }
  }

  Range segmentAround(uint64_t offset) const {
    const uint64_t begin = roundDown(offset, segmentSize);
    return {begin, std::min(begin + segmentSize, roundUp(size_, getpagesize()))};
  }

  // Pinning costs more than one copy through staging memory, so a segment is pinned on its second trip.
  bool pinForMoving(Range part) {
    Segment& segment = segments_[part.begin / segmentSize];
    const Range whole = segmentAround(part.begin);
    segment.moved += part.size();
    if (segment.moved > whole.size() && !std::exchange(segment.wasTried, true) && PinningBudget::take(whole.size())) {
      segment.isPinned = driver().cuMemHostRegister.attempt(pinnable_ + whole.begin, whole.size(), 0) == success;
      if (!segment.isPinned) PinningBudget::giveBack(whole.size());
    }
    return segment.isPinned;
  }

  template <class Visit> void forEachSegment(Range range, const std::byte* host, Visit visit) {
    if (host != pinnable_) return visit(range, false);
    while (!range.empty()) {
      const Range part = range.within(segmentAround(range.begin));
      visit(part, pinForMoving(part));
      range.begin = part.end;
    }
  }

  Transfers& owner_;
  const Address address_;
  const uint64_t size_;
  std::byte* pinnable_ = nullptr;
  std::vector<Segment> segments_;
};

Transfers::Transfers(Context& context) : context_(context) {}
Transfers::~Transfers() = default;

void Transfers::zero(Address address, uint64_t size) {
  const Lease channel(*this);
  driver().cuMemsetD8Async(address, 0, size, channel->next().stream);
  channel->wait();
}

std::unique_ptr<coherence::Link> Transfers::linkTo(Address address, uint64_t size) {
  return std::make_unique<Link>(*this, address, size);
}

const Module& Transfers::patcher() {
  std::call_once(patcherLoaded_, [this] { patcher_.emplace(context_, patchPtx, "metalloid_patch"); });
  return *patcher_;
}

} // namespace metalloid::cuda
