#pragma once

#include <atomic>
#include <system_error>

namespace metalloid::coherence {

// A buffer whose use is watched takes up to three of the 65,530 mappings that a process may have by default. So it
// holds one of these, of which there are only so many.
class MappingShare {
public:
  MappingShare() {
    if (++taken_ <= most) return;
    --taken_;
    throw std::system_error(std::make_error_code(std::errc::not_enough_memory));
  }
  MappingShare(const MappingShare&) = delete;
  ~MappingShare() { --taken_; }

private:
  static constexpr size_t most = 12000;
  static inline std::atomic<size_t> taken_ = 0;
};

} // namespace metalloid::coherence
