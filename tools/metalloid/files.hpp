// Whole files. A failure is thrown, with the path and the cause.
#pragma once

#include <initializer_list>
#include <string>

namespace metalloid::command {

std::string readFile(const std::string& path);

// For use before long work whose result goes there.
void requireWritable(const std::string& path);

// The file's old contents stay until the new ones are all written, and it keeps its permissions and its symbolic links.
void writeFile(const std::string& path, std::initializer_list<std::string_view> parts);

} // namespace metalloid::command
