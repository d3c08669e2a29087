#include "objc/dispatch/data.hpp"

#include "objc/dispatch/queue.hpp"

#include <sys/mman.h>

#include <algorithm>

@implementation dispatch_data_s
@end

using namespace metalloid;
using namespace metalloid::dispatch;

// These are only ever compared.
const dispatch_block_t metalloid_dispatch_data_free = ^{
};
const dispatch_block_t metalloid_dispatch_data_munmap = ^{
};

namespace {

// Regions that were cut from the same bytes share their owner.
struct Region {
  Region part(size_t offset, size_t length) const { return {{bytes, bytes.get() + offset}, length}; }

  std::shared_ptr<const char> bytes;
  size_t size = 0;
};

Region copyOf(const std::vector<Region>& regions, size_t size) {
  const std::shared_ptr<char[]> bytes(new char[size]);
  char* end = bytes.get();
  for (const Region& region : regions) end = std::copy_n(region.bytes.get(), region.size, end);
  return {{bytes, bytes.get()}, size};
}

class Data : public dispatch::Object {
public:
  explicit Data(std::vector<Region> parts) : Object([dispatch_data_s class]), regions(std::move(parts)) {
    for (const Region& region : regions) size += region.size;
  }

  const Region& whole() {
    if (regions.size() == 1) return regions.front();
    std::call_once(isJoined_, [this] { joined_ = copyOf(regions, size); });
    return joined_;
  }

  const std::vector<Region> regions;
  size_t size = 0;

private:
  std::once_flag isJoined_;
  Region joined_;
};

Data& dataAt(dispatch_data_t data) { return required<Data>(data, "data"); }

dispatch_data_t makeData(std::vector<Region> regions) {
  std::erase_if(regions, [](const Region& region) { return region.size == 0; });
  return regions.empty() ? dispatch_data_empty : (new Data(std::move(regions)))->handle();
}

Region regionOf(const char* bytes, size_t size, dispatch_queue_t queue, dispatch_block_t destructor) {
  const auto owned = [&](auto release) { return Region{{const_cast<char*>(bytes), release}, size}; };
  if (destructor == DISPATCH_DATA_DESTRUCTOR_DEFAULT) return copyOf({owned([](char*) {})}, size);
  if (destructor == DISPATCH_DATA_DESTRUCTOR_FREE) return owned(std::free);
  if (destructor == DISPATCH_DATA_DESTRUCTOR_MUNMAP) return owned([size](char* start) { munmap(start, size); });
  return owned([on = Ref(queueOrDefault(queue)), work = workOf(destructor)](char*) {
    shielded([&] { on->async(work); }, "release");
  });
}

} // namespace

std::string_view metalloid::dispatch::bytesOf(dispatch_data_t data) {
  if (!data) return {};
  const Region& whole = dataAt(data).whole();
  return {whole.bytes.get(), whole.size};
}

dispatch_data_t metalloid_dispatch_data_empty() {
  static Data* const empty = immortal(new Data({}));
  return empty->handle();
}

dispatch_data_t dispatch_data_create(const void* bytes, size_t size, dispatch_queue_t queue,
                                     dispatch_block_t destructor) {
  return shielded(
      [&] { return makeData({regionOf(static_cast<const char*>(bytes), bytes ? size : 0, queue, destructor)}); });
}

size_t dispatch_data_get_size(dispatch_data_t data) {
  return shielded([&] { return data ? dataAt(data).size : 0; });
}

dispatch_data_t dispatch_data_create_map(dispatch_data_t data, const void** bytes, size_t* size) {
  return shielded([&] {
    const Region& whole = dataAt(data).whole();
    if (bytes) *bytes = whole.size ? whole.bytes.get() : nullptr;
    if (size) *size = whole.size;
    return makeData({whole});
  });
}

dispatch_data_t dispatch_data_create_concat(dispatch_data_t first, dispatch_data_t second) {
  return shielded([&] {
    std::vector<Region> regions = dataAt(first).regions;
    std::ranges::copy(dataAt(second).regions, std::back_inserter(regions));
    return makeData(std::move(regions));
  });
}

dispatch_data_t dispatch_data_create_subrange(dispatch_data_t data, size_t offset, size_t length) {
  return shielded([&] {
    std::vector<Region> parts;
    for (const Region& region : dataAt(data).regions) {
      const size_t skipped = std::min(offset, region.size), taken = std::min(length, region.size - skipped);
      parts.push_back(region.part(skipped, taken));
      offset -= skipped;
      length -= taken;
    }
    return makeData(std::move(parts));
  });
}

dispatch_data_t dispatch_data_copy_region(dispatch_data_t data, size_t location, size_t* offset) {
  return shielded([&] {
    if (!offset) fail("the place for the offset is null");
    *offset = 0;
    for (const Region& region : dataAt(data).regions) {
      if (location - *offset < region.size) return makeData({region});
      *offset += region.size;
    }
    return makeData({});
  });
}

bool dispatch_data_apply(dispatch_data_t data, dispatch_data_applier_t applier) {
  return shielded([&] {
    if (!applier) fail("the block is null");
    size_t offset = 0;
    return std::ranges::all_of(dataAt(data).regions, [&](const Region& region) {
      const std::unique_ptr<dispatch_data_s, decltype(&objc_release)> part(makeData({region}), objc_release);
      return applier(part.get(), std::exchange(offset, offset + region.size), region.bytes.get(), region.size);
    });
  });
}
