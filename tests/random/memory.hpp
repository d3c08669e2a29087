#pragma once

#include "operations.hpp"

namespace metalloid::test::random {

// The reference's arrays. An access whose outcome could depend on the order of SIMD-groups throws Undefined, and so
// does one that is out of bounds or reads what was never written.
class Memory {
public:
  Memory(const Kernel& kernel, Buffers buffers);

  void startThreadgroup();
  void passBarrier() { ++phase_; }
  void startStatement() { ++statement_; }

  Value load(size_t array, unsigned thread, Value index);
  void store(size_t array, unsigned thread, Value index, Value value);
  // Returns the old value.
  Value update(size_t array, unsigned thread, Value index, Op op, Value value, bool resultUsed);

  Buffers finish() &&;

private:
  // Who has used an element, and a bit for each way in which they did. One way commutes with itself, unless it is a
  // store.
  struct Users {
    uint32_t first = 0;
    uint32_t ways = 0;
    bool several = false;

    void add(uint32_t user, uint32_t way);
  };

  struct History {
    Users threadgroups;
    Users simdgroups; // during `phase`
    uint32_t phase = 0;
    uint32_t storedBy = 0; // the last statement to change the element
  };

  struct Element {
    unsigned char* bytes;
    History& history;
    Type type;

    Value get() const;
    void set(Value value) const;
  };

  Element touch(size_t array, unsigned thread, Value index, uint32_t way);

  const Kernel& kernel_;
  Buffers bytes_;
  std::vector<std::vector<History>> histories_;
  uint32_t threadgroup_ = 0, phase_ = 0, statement_ = 0;
};

} // namespace metalloid::test::random
