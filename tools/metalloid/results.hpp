// What the subcommands print with --json, for the report.
#pragma once

#include "commands.hpp"

#include <nlohmann/json.hpp>

namespace metalloid::command {

using Json = nlohmann::ordered_json;

Json infoResults(const CommonOptions& common);
Json streamResults(const CommonOptions& common, const StreamOptions& options);
Json reduceResults(const CommonOptions& common, const ReduceOptions& options);
Json matmulResults(const CommonOptions& common, const MatmulOptions& options);

// The labels and values that `info` prints for one of its devices.
std::vector<std::pair<std::string, std::string>> factRows(const Json& facts);

} // namespace metalloid::command
