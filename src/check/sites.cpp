#include "check/sites.hpp"

#include <nlohmann/json.hpp>

namespace metalloid::check {

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Object, name, space, size, strides)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Frame, function, file, line, column, source)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Site, action, place, block, space, object, size, parts, isCopy, usesContent,
                                   givesContent)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Sites, objects, sites, frames, places, sequels)

std::string encode(const Sites& sites) {
  std::string bytes;
  nlohmann::json::to_msgpack(sites, bytes);
  return bytes;
}

Sites decode(const std::string& bytes) { return nlohmann::json::from_msgpack(bytes).get<Sites>(); }

} // namespace metalloid::check
