// Compiled code, kept on disk between runs.
#pragma once

#include <functional>
#include <map>
#include <string>
#include <string_view>

namespace metalloid::engine {

// What `make` returned when it was last called for this kind and key by this build of Metalloid; else calls it.
// `key` is a digest of all that the result depends on. A cache that fails costs time and nothing else.
// An entry that `isCurrent` turns down is made again.
std::string cached(std::string_view kind, std::string_view key, const std::function<std::string()>& make,
                   const std::function<bool(const std::string&)>& isCurrent = {});

using CacheEntries = std::map<std::string, std::string>;

// While it lives, this thread's calls of `cached` look in `entries` first, and put there what they return.
class CacheOverlay {
public:
  explicit CacheOverlay(CacheEntries& entries);
  CacheOverlay(const CacheOverlay&) = delete;
  ~CacheOverlay();

private:
  CacheEntries* const outer_;
};

} // namespace metalloid::engine
