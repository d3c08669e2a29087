#include "engine/archive.hpp"

#include "support/digest.hpp"
#include "support/error.hpp"

#include <nlohmann/json.hpp>

namespace metalloid::engine {
namespace {

// It is followed by the digest of the body, and then by the body.
constexpr std::string_view magic = "\x89MTLARC\n";

} // namespace

Archive readArchive(std::string_view bytes) {
  if (!bytes.starts_with(magic)) fail("the file is not one of Metalloid's binary archives");
  bytes.remove_prefix(magic.size());
  const std::string_view checksum = bytes.substr(0, digest({}).size()), body = bytes.substr(checksum.size());
  if (checksum != digest({body})) fail("the binary archive is damaged: its checksum does not match its contents");
  return nlohmann::json::from_msgpack(body).get<Archive>();
}

std::string writeArchive(const Archive& archive) {
  std::string body;
  nlohmann::json::to_msgpack(archive, body);
  return std::string(magic) + digest({body}) + body;
}

} // namespace metalloid::engine
