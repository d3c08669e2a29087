// The subcommands, a file each. One returns whether its results were right, and throws if it cannot do its job.
#pragma once

#include <cstdint>
#include <string>

namespace metalloid::command {

struct CommonOptions {
  std::string device; // empty for the default one
  bool json = false;
};

struct StreamOptions {
  uint64_t elements = 100'000'000;
  uint64_t times = 10;
};

struct ReduceOptions {
  uint64_t elements = 1 << 24;
  std::string kernel; // empty for all
};

bool info(const CommonOptions& common);
bool stream(const CommonOptions& common, const StreamOptions& options);
bool reduce(const CommonOptions& common, const ReduceOptions& options);

} // namespace metalloid::command
