// Every lock of the runtime. A fork takes them all, so that the child inherits none that is held.
#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <mutex>

namespace metalloid::objc {

// Spreads the addresses over several locks.
struct StripedMutex {
  static constexpr size_t stripeCount = 8;
  static size_t stripeOf(const void* address) { return (reinterpret_cast<uintptr_t>(address) >> 4) % stripeCount; }

  std::mutex& operator[](const void* address) { return stripes[stripeOf(address)]; }

  // Holds the locks of two addresses, which may be the same lock.
  class PairLock {
  public:
    PairLock(StripedMutex& mutex, const void* one, const void* other)
        : first_(*std::min(&mutex[one], &mutex[other])),
          second_(*std::max(&mutex[one], &mutex[other]), std::defer_lock) {
      if (second_.mutex() != first_.mutex()) second_.lock();
    }

  private:
    std::unique_lock<std::mutex> first_, second_;
  };

  std::array<std::mutex, stripeCount> stripes;
};

// The one of several tables that the address's lock guards. The caller holds that lock.
template <class Table> Table& stripeFor(const void* address) {
  static constinit std::array<Table*, StripedMutex::stripeCount> tables{};
  Table*& table = tables[StripedMutex::stripeOf(address)];
  return table ? *table : *(table = new Table);
}

// A thread that holds one of these takes only those below it.
struct Locks {
  StripedMutex cppProperties;
  StripedMutex properties;
  std::mutex associations;
  StripedMutex weakReferences;
  StripedMutex monitors;
  std::mutex standIns;
  std::mutex classes;
  std::mutex trampolines;
  std::mutex selectors;
};

extern constinit Locks locks;

} // namespace metalloid::objc
