#include "coherence/mapping_traits.hpp"

#include "support/range.hpp"

#include <fcntl.h>
#include <sys/ioctl.h>

#include <fstream>
#include <limits>
#include <optional>
#include <vector>

namespace metalloid::coherence {
namespace {

constexpr const char* listPath = "/proc/self/maps";

struct Area {
  bool isWritable, isShared, isFile;
};

// Linux 6.11's interface, which older headers lack.
struct Query {
  static constexpr uint64_t writable = 2, shared = 8;

  uint64_t size = sizeof(Query), queryFlags, address, begin, end, flags, pageSize, offset, inode;
  uint32_t major, minor, nameSize, buildIdSize;
  uint64_t name, buildId;
};

std::optional<std::vector<Area>> queryAreas(Range addresses) {
  static const int list = open(listPath, O_RDONLY | O_CLOEXEC);
  std::vector<Area> areas;
  while (!addresses.empty()) {
    Query query{.address = addresses.begin};
    if (ioctl(list, _IOWR('f', 17, Query), &query) != 0) return std::nullopt;
    areas.push_back({(query.flags & Query::writable) != 0, (query.flags & Query::shared) != 0, query.inode != 0});
    addresses.begin = query.end;
  }
  return areas;
}

// It takes about a microsecond for each of the process's mappings.
std::vector<Area> readAreas(Range addresses) {
  std::vector<Area> areas;
  std::ifstream list(listPath);
  Range mapping;
  char dash = 0;
  std::string access, offset, device, inode;
  while (list >> std::hex >> mapping.begin >> dash >> mapping.end >> access >> offset >> device >> inode &&
         mapping.begin < addresses.end) {
    list.ignore(std::numeric_limits<std::streamsize>::max(), '\n');
    if (mapping.end > addresses.begin) areas.push_back({access[1] == 'w', access[3] == 's', inode != "0"});
  }
  return areas;
}

} // namespace

MappingTraits traitsOf(std::span<std::byte> memory) {
  const uint64_t begin = reinterpret_cast<uint64_t>(memory.data());
  const Range addresses{begin, begin + memory.size()};
  std::optional<std::vector<Area>> areas = queryAreas(addresses);
  if (!areas) areas = readAreas(addresses);
  MappingTraits traits{.isConstant = !areas->empty()};
  for (const Area& area : *areas) {
    traits.isWritable &= area.isWritable;
    traits.isShared |= area.isShared;
    traits.isConstant &= !area.isWritable && area.isFile;
  }
  return traits;
}

} // namespace metalloid::coherence
