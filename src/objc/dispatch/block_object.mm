// The blocks of dispatch_block_create, which are known by the function that they call.
#include "objc/dispatch/block_object.hpp"

#include "objc/dispatch/group.hpp"
#include "objc/memory/block_literal.hpp"
#include "objc/program.hpp"

#include <Block.h>

#include <bit>

using namespace metalloid;
using namespace metalloid::dispatch;

namespace {

// As a group, it is empty once the work has had its first turn.
struct BlockObject : Group {
  BlockObject(Work work, bool isBarrier) : work(std::move(work)), isBarrier(isBarrier) {}

  const Work work;
  const bool isBarrier;
  std::atomic<bool> isCancelled = false, hasEnded = false;
};

// If the block ends without a turn, its waiters and notifications are let go then.
struct Ending {
  void operator()(BlockObject* object) const {
    if (!object->hasEnded) object->leave();
    objc_release(object->handle());
  }
};

struct Literal : objc::BlockLiteral {
  std::shared_ptr<BlockObject> captured;
};

const Literal& literalOf(dispatch_block_t block) { return *std::bit_cast<const Literal*>(block); }

dispatch_block_t blockFor(
    std::shared_ptr<BlockObject> object) { // NOLINT(performance-unnecessary-value-param): a block copies no reference
  return Block_copy(^{
    if (!object->isCancelled) callProgram(object->work);
    if (!object->hasEnded.exchange(true)) object->leave();
  });
}

BlockObject* objectIf(dispatch_block_t block) {
  static const dispatch_block_t model = blockFor(nullptr);
  return block && literalOf(block).invoke == literalOf(model).invoke ? literalOf(block).captured.get() : nullptr;
}

BlockObject& objectAt(dispatch_block_t block) {
  BlockObject* object = objectIf(block);
  if (!object) fail("dispatch_block_create did not make the block");
  return *object;
}

} // namespace

bool metalloid::dispatch::asksForBarrier(dispatch_block_t block) {
  const BlockObject* object = objectIf(block);
  return object && object->isBarrier;
}

dispatch_block_t dispatch_block_create(dispatch_block_flags_t flags, dispatch_block_t block) {
  return shielded([&] {
    auto* object = new BlockObject(workOf(block), flags & DISPATCH_BLOCK_BARRIER);
    object->enter();
    return blockFor({object, Ending()});
  });
}

dispatch_block_t dispatch_block_create_with_qos_class(dispatch_block_flags_t flags, dispatch_qos_class_t /*quality*/,
                                                      int /*relative_priority*/, dispatch_block_t block) {
  return dispatch_block_create(flags, block);
}

void dispatch_block_perform(dispatch_block_flags_t /*flags*/, dispatch_block_t block) {
  shielded([&] { borrowedWorkOf(block)(); });
}

intptr_t dispatch_block_wait(dispatch_block_t block, dispatch_time_t timeout) {
  return shielded([&] { return !objectAt(block).wait(deadlineOf(timeout)); });
}

void dispatch_block_notify(dispatch_block_t block, dispatch_queue_t queue, dispatch_block_t notification) {
  shielded([&] { objectAt(block).notify(queueAt(queue), workOf(notification)); });
}

void dispatch_block_cancel(dispatch_block_t block) {
  shielded([&] { objectAt(block).isCancelled = true; });
}

intptr_t dispatch_block_testcancel(dispatch_block_t block) {
  return shielded([&] { return objectAt(block).isCancelled.load(); });
}
