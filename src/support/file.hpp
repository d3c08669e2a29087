#pragma once

#include <filesystem>
#include <optional>
#include <string>

namespace metalloid {

// The whole of a regular file. Where there is nothing, errno says why.
std::optional<std::string> readFile(const std::filesystem::path& path);

} // namespace metalloid
