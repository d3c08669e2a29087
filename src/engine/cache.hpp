// Compiled code, kept on disk between runs.
#pragma once

#include <functional>
#include <string>
#include <string_view>

namespace metalloid::engine {

// What `make` returned when it was last called for this kind and key by this build of Metalloid; else calls it.
// `key` is a digest of all that the result depends on. A cache that fails costs time and nothing else.
// An entry that `isCurrent` turns down is made again.
std::string cached(std::string_view kind, std::string_view key, const std::function<std::string()>& make,
                   const std::function<bool(const std::string&)>& isCurrent = {});

} // namespace metalloid::engine
