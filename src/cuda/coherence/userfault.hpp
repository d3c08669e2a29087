// Linux's userfaultfd, for one range of addresses at a time.
#pragma once

#include "coherence/host_pages.hpp"

namespace metalloid::coherence {

// What this process may use it for.
Abilities userfaultAbilities();

// Ranges are offsets into the watched memory, as in HostPages.
class Watch {
public:
  // Throws a std::system_error if the memory does not begin on a page, is already watched, or the system refuses.
  Watch(std::span<std::byte> memory, Abilities abilities, FaultHandler* handler);
  Watch(const Watch&) = delete;
  ~Watch();

  std::vector<Range> written(Range range) const;
  void protect(Range range) const;

  // Maps the file's pages, and wakes the threads that wait for them. `populate` adds those that the file lacks.
  void map(Range range, bool protect, const std::function<void(Range)>& populate) const;

private:
  Range addresses(Range range) const;

  Range addresses_;
};

} // namespace metalloid::coherence
