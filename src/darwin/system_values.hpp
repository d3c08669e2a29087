// What sysctl answers, as a function and as a command.
#pragma once

#include <cstdint>
#include <string>
#include <variant>
#include <vector>

namespace metalloid::darwin {

struct SystemValue {
  std::string name;
  std::variant<int32_t, int64_t, std::string> contents;
  std::pair<int, int> numbers; // for sysctl(), where it has any
};

const std::vector<SystemValue>& systemValues();

// What follows `label` on its line of a file such as /proc/meminfo, or else nothing.
std::string labelledValue(const char* file, std::string_view label);

} // namespace metalloid::darwin
