// What a binary archive holds.
#pragma once

#include "engine/cache.hpp"

namespace metalloid::engine {

// By the key of each pipeline or function, what it compiled to. Those entries serve only the build that made them.
using Archive = std::map<std::string, CacheEntries>;

std::string writeArchive(const Archive& archive);
// Throws an Error that names the cause if the bytes are not those of a whole archive.
Archive readArchive(std::string_view bytes);

} // namespace metalloid::engine
