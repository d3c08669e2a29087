#include "check/addresses.hpp"

#include <mutex>
#include <set>

namespace metalloid::check {
namespace {

std::mutex mutex;

std::multiset<Range>& all() {
  static std::multiset<Range> buffers;
  return buffers;
}

} // namespace

void addAddressable(Range buffer) {
  const std::lock_guard lock(mutex);
  all().insert(buffer);
}

void removeAddressable(Range buffer) {
  const std::lock_guard lock(mutex);
  all().extract(buffer);
}

std::vector<Range> addressableBuffers() {
  const std::lock_guard lock(mutex);
  std::vector<Range> joined;
  for (const Range buffer : all())
    if (joined.empty() || !joined.back().overlaps(buffer))
      joined.push_back(buffer);
    else
      joined.back().end = std::max(joined.back().end, buffer.end);
  return joined;
}

} // namespace metalloid::check
