// Finding another program, and becoming it.
#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

namespace metalloid::sdk {

using Words = std::vector<std::string>;

// The folders of a variable such as PATH, without those of an SDK, whose tools would otherwise find themselves.
Words systemFolders(const char* variable);
void setFolders(const char* variable, const Words& folders);

bool isProgram(const std::filesystem::path& file);
std::optional<std::filesystem::path> findProgram(const std::string& name, const Words& folders);

// Looks command[0] up in PATH, unless it has a slash. Throws a std::system_error if it cannot be run.
[[noreturn]] void replaceProcess(const Words& command);

// The path of a file with no name on any disk, which lasts as long as this process and its children do.
std::string inheritedFile(std::string_view contents);

} // namespace metalloid::sdk
