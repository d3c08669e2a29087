// Several threads mix host reads and writes, system calls, blits and dispatches, against a plain array.
//
// Buffers are cut into stripes at odd offsets, and each stripe has one owner, so that threads and queues share pages
// but no bytes. A thread waits only for the work on a stripe that it is about to touch.
#include "helpers.hpp"

#include <unistd.h>

#include <deque>
#include <future>
#include <span>

namespace metalloid::test {
namespace {

constexpr unsigned threadCount = 4;

struct Stripe {
  MTL::Buffer* buffer;
  size_t offset;
  Bytes model;
  NS::SharedPtr<MTL::CommandBuffer> lastUse;
};

class Actor {
public:
  Actor(MTL::CommandQueue* queue, MTL::ComputePipelineState* state, unsigned seed)
      : queue_(queue), state_(state), random_(seed) {}
  Actor(const Actor&) = delete;
  ~Actor() { ::close(file_); }

  void own(MTL::Buffer* buffer, size_t offset, size_t length) {
    stripes_.push_back({buffer, offset, Bytes(length), {}});
  }

  void act(unsigned steps) {
    for (unsigned step = 0; step < steps && !testing::Test::HasFailure(); ++step) {
      const auto pool = NS::TransferPtr(NS::AutoreleasePool::alloc()->init());
      const Part part = choosePart();
      switch (below(state_ ? 9 : 7)) {
      case 0: std::ranges::copy(randomise(part), host(part)); break;
      case 1: check(part, host(part)); break;
      case 2: readFromFile(part); break;
      case 3: writeToFile(part); break;
      case 4: fillOnDevice(part); break;
      case 5: copyOnDevice(part, choosePart()); break;
      case 6: writeBehindEvent(part, choosePart()); break;
      default: dispatch(part); break;
      }
    }
    for (Stripe& stripe : stripes_) check({&stripe, 0, stripe.model.size()}, host({&stripe, 0, 0}));
  }

private:
  struct Part {
    Stripe* stripe;
    size_t first, length;

    size_t offset() const { return stripe->offset + first; }
    std::span<uint8_t> model() const { return std::span(stripe->model).subspan(first, length); }
  };

  size_t below(size_t limit) { return random_() % limit; }

  Part choosePart() {
    Stripe& stripe = stripes_[below(stripes_.size())];
    const size_t most = stripe.model.size(),
                 length = below(4) == 0 ? most : 1 + below(std::min(most, size_t(1) << below(18)));
    return {&stripe, below(most - length + 1), length};
  }

  // Few distinct values, so that a write often leaves bytes as they were.
  std::span<uint8_t> randomise(const Part& part) {
    for (uint32_t value = random_(); uint8_t& byte : part.model()) byte = (value = value * 747796405 + 1) >> 30;
    return part.model();
  }

  static uint8_t* host(const Part& part) {
    if (const auto commands = std::exchange(part.stripe->lastUse, {})) {
      commands->waitUntilCompleted();
      EXPECT_EQ(message(commands->error()), "");
    }
    return bytesOf(part.stripe->buffer) + part.offset();
  }

  static void check(const Part& part, const uint8_t* got) {
    if (std::memcmp(got, part.model().data(), part.length) == 0) return;
    const size_t at = std::mismatch(got, got + part.length, part.model().begin()).first - got;
    ADD_FAILURE() << "byte " << part.offset() + at << " of the buffer of " << part.stripe->buffer->length() << " is "
                  << +got[at] << ", not " << +part.model()[at];
  }

  void readFromFile(const Part& part) {
    ASSERT_EQ(pwrite(file_, randomise(part).data(), part.length, 0), ssize_t(part.length));
    ASSERT_EQ(pread(file_, host(part), part.length, 0), ssize_t(part.length));
  }

  void writeToFile(const Part& part) {
    Bytes filed(part.length);
    ASSERT_EQ(pwrite(file_, host(part), part.length, 0), ssize_t(part.length));
    ASSERT_EQ(pread(file_, filed.data(), part.length, 0), ssize_t(part.length));
    check(part, filed.data());
  }

  static void commit(MTL::CommandBuffer* commands, std::initializer_list<Part> parts) {
    for (const Part& part : parts) part.stripe->lastUse = NS::RetainPtr(commands);
    commands->commit();
  }

  void fillOnDevice(const Part& part) {
    const auto value = uint8_t(below(4));
    std::memset(part.model().data(), value, part.length);
    commit(fill(queue_, part.stripe->buffer, {part.offset(), part.length}, value), {part});
  }

  static void encodeCopy(MTL::CommandBuffer* commands, const Part& from, const Part& to) {
    const size_t length = std::min(from.length, to.length);
    std::memcpy(to.model().data(), from.model().data(), length);
    MTL::BlitCommandEncoder* encoder = commands->blitCommandEncoder();
    encoder->copyFromBuffer(from.stripe->buffer, from.offset(), to.stripe->buffer, to.offset(), length);
    encoder->endEncoding();
  }

  void copyOnDevice(const Part& from, const Part& to) {
    if (from.stripe == to.stripe) return;
    MTL::CommandBuffer* commands = queue_->commandBuffer();
    encodeCopy(commands, from, to);
    commit(commands, {from, to});
  }

  // The host writes the source after the commit, and reads the result at a signal.
  void writeBehindEvent(const Part& from, const Part& to) {
    if (from.stripe == to.stripe) return;
    uint8_t *source = host(from), *result = host(to);
    MTL::SharedEvent* event = queue_->device()->newSharedEvent()->autorelease();
    MTL::CommandBuffer* commands = queue_->commandBuffer();
    randomise(from);
    commands->encodeWait(event, 1);
    encodeCopy(commands, from, to);
    commands->encodeSignalEvent(event, 2);
    commit(commands, {from, to});
    std::ranges::copy(from.model(), source);
    event->setSignaledValue(1);
    ASSERT_TRUE(event->waitUntilSignaledValue(2, 60000));
    check(to, result);
  }

  void dispatch(const Part& part) {
    const auto addend = uint8_t(below(4));
    for (uint8_t& byte : part.model()) byte = 3 * byte + addend;
    MTL::CommandBuffer* commands = queue_->commandBuffer();
    Encoder* encoder = commands->computeCommandEncoder();
    encoder->setComputePipelineState(state_);
    encoder->setBuffer(part.stripe->buffer, part.offset(), 0);
    encoder->setBytes(&addend, 1, 1);
    encoder->dispatchThreads(size(part.length), size(128));
    encoder->endEncoding();
    commit(commands, {part});
  }

  MTL::CommandQueue* queue_;
  MTL::ComputePipelineState* state_;
  std::mt19937 random_;
  std::vector<Stripe> stripes_;
  int file_ = memfd_create("stripes", 0);
};

struct MemoryModel : Rig {
  std::vector<MTL::Buffer*> buffersOfEachKind() {
    auto* descriptor = fresh<MTL::HeapDescriptor>();
    descriptor->setSize(mebibyte);
    descriptor->setStorageMode(MTL::StorageModeShared);
    MTL::Heap* heap = device->newHeap(descriptor)->autorelease();
    std::vector<MTL::Buffer*> all{device->newBuffer(2500001, MTL::ResourceStorageModeShared)->autorelease(),
                                  device->newBuffer(200000, MTL::ResourceStorageModeManaged)->autorelease(),
                                  buffer(Bytes(3001)),
                                  mappedBuffer(device, 300000, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS),
                                  mappedBuffer(device, 100000, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS)};
    for (const size_t length : {1000, 150000}) {
      all.push_back(heap->newBuffer(length, MTL::ResourceStorageModeShared)->autorelease());
      finish(fill(queue, all.back(), {0, length}, 0));
    }
    return all;
  }

  // MEMORY_MODEL_SEEDS asks for a longer run.
  void play(MTL::ComputePipelineState* state) {
    const char* asked = std::getenv("MEMORY_MODEL_SEEDS");
    for (unsigned seed = 0; seed < (asked ? std::stoul(asked) : 4) && !HasFailure(); ++seed) {
      const auto scope = NS::TransferPtr(NS::AutoreleasePool::alloc()->init());
      std::deque<Actor> actors;
      for (unsigned i = 0; i < threadCount; ++i)
        actors.emplace_back(i < 2 ? queue : device->newCommandQueue()->autorelease(), state, seed * threadCount + i);
      std::mt19937 random(seed);
      unsigned turn = 0;
      for (MTL::Buffer* each : buffersOfEachKind())
        for (size_t offset = 0, length = 0; offset < each->length(); offset += length) {
          length = std::min(each->length() - offset, 1 + random() % (each->length() >> (2 + random() % 5)));
          actors[turn++ % threadCount].own(each, offset, length);
        }
      std::vector<std::future<void>> threads;
      threads.reserve(actors.size());
      for (Actor& actor : actors) threads.push_back(std::async(std::launch::async, [&] { actor.act(300); }));
      for (auto& thread : threads) thread.get();
      EXPECT_FALSE(HasFailure()) << "with seed " << seed;
    }
  }
};

TEST_F(MemoryModel, HoldsWithBlits) { play(nullptr); }

TEST_F(MemoryModel, HoldsWithKernels) {
  play(pipeline(prelude + R"(
    kernel void k(device uchar* data, constant uchar& addend, uint i [[thread_position_in_grid]]) {
      data[i] = 3 * data[i] + addend;
    })"));
}

} // namespace
} // namespace metalloid::test
