#include "memory.hpp"

#include <bit>
#include <cstring>

namespace metalloid::test::random {
namespace {

constexpr uint32_t wayOf(Op op) { return 1U << unsigned(op); }
constexpr uint32_t reading = wayOf(Op::Load), writing = wayOf(Op::Constant);

} // namespace

void Memory::Users::add(uint32_t user, uint32_t way) {
  if (!ways) first = user;
  several |= user != first;
  ways |= way;
  if (several && (ways == writing || !std::has_single_bit(ways))) throw Undefined("a race");
}

Value Memory::Element::get() const {
  Value value = 0;
  std::memcpy(&value, bytes, facts(type).bytes);
  return convert(value, type);
}

void Memory::Element::set(Value value) const { std::memcpy(bytes, &value, facts(type).bytes); }

Memory::Memory(const Kernel& kernel, Buffers buffers) : kernel_(kernel), bytes_(std::move(buffers)) {
  for (size_t id = 0; id < kernel.arrays.size(); ++id) {
    const Array& array = kernel.arrays[id];
    const size_t copies = array.space == Space::Thread ? volume(kernel.launch.groupSize) : 1;
    const bool readOnly = array.space == Space::Input || array.space == Space::Constant;
    if (!array.isBuffer()) bytes_[id].resize(copies * array.bytes());
    // Reads cannot race, so the elements of a read-only array share one history.
    histories_.emplace_back(readOnly ? 1 : copies * array.length);
  }
}

void Memory::startThreadgroup() {
  ++threadgroup_;
  ++phase_;
  for (size_t id = 0; id < kernel_.arrays.size(); ++id)
    if (!kernel_.arrays[id].isBuffer()) histories_[id].assign(histories_[id].size(), {});
}

Memory::Element Memory::touch(size_t id, unsigned thread, Value index, uint32_t way) {
  const Array& array = kernel_.arrays[id];
  if (index < 0 || index >= array.length) throw Undefined("out of bounds in " + array.name);
  const size_t at = size_t(index) + (array.space == Space::Thread ? size_t(thread) * array.length : 0);
  auto& histories = histories_[array.storage];
  History& history = histories[histories.size() == 1 ? 0 : at];
  if (!array.isBuffer() && way != writing && !history.storedBy) throw Undefined("never written in " + array.name);
  if (std::exchange(history.phase, phase_) != phase_) history.simdgroups = {};
  history.threadgroups.add(threadgroup_, way);
  history.simdgroups.add(thread / simdWidth, way);
  return {&bytes_[array.storage][at * facts(array.type).bytes], history, array.type};
}

Value Memory::load(size_t array, unsigned thread, Value index) { return touch(array, thread, index, reading).get(); }

void Memory::store(size_t array, unsigned thread, Value index, Value value) {
  const Element element = touch(array, thread, index, writing);
  if (std::exchange(element.history.storedBy, statement_) == statement_ && element.get() != value)
    throw Undefined("two lanes store different values to one place");
  element.set(value);
}

Value Memory::update(size_t array, unsigned thread, Value index, Op op, Value value, bool resultUsed) {
  const Element element = touch(array, thread, index, wayOf(op) | (resultUsed ? reading : 0));
  if (std::exchange(element.history.storedBy, statement_) == statement_ && resultUsed)
    throw Undefined("an atomic's result depends on the order of lanes");
  const Value old = element.get();
  // Signed atomics wrap.
  element.set(evaluateBinary(op, Type::Long, old, value));
  return old;
}

Buffers Memory::finish() && {
  for (size_t id = 0; id < kernel_.arrays.size(); ++id)
    if (!kernel_.arrays[id].isBuffer()) bytes_[id].clear();
  return std::move(bytes_);
}

} // namespace metalloid::test::random
