// What the subcommands print with --json, for the report.
#pragma once

#include "commands.hpp"

#include <fmt/format.h>
#include <nlohmann/json.hpp>

namespace metalloid::command {

using Json = nlohmann::ordered_json;

// A message in it may quote a path that is not UTF-8.
inline void printJson(const Json& json) {
  fmt::print("{}\n", json.dump(2, ' ', false, Json::error_handler_t::replace));
}

Json infoResults(const CommonOptions& common);
Json streamResults(const CommonOptions& common, const StreamOptions& options);
Json reduceResults(const CommonOptions& common, const ReduceOptions& options);
Json matmulResults(const CommonOptions& common, const MatmulOptions& options);

// The labels and values that `info` prints for one of its devices.
std::vector<std::pair<std::string, std::string>> factRows(const Json& facts);

} // namespace metalloid::command
