#include "darwin/system_values.hpp"

#include <sys/sysctl.h>

#include <algorithm>
#include <cerrno>
#include <cstring>

namespace metalloid::darwin {
namespace {

int failure(int cause) {
  errno = cause;
  return -1;
}

std::string_view bytesOf(const std::string& text, size_t /*room*/) { return {text.c_str(), text.size() + 1}; }

// As on macOS, a long number that an int can hold may be read as one.
template <class Number> std::string_view bytesOf(const Number& number, size_t room) {
  const bool narrows = room == sizeof(int32_t) && number == int32_t(number);
  return {reinterpret_cast<const char*>(&number), narrows ? room : sizeof number};
}

template <class Test> int answer(Test isWanted, void* result, size_t* size, const void* newValue) try {
  const auto value = std::ranges::find_if(systemValues(), isWanted);
  if (value == systemValues().end()) return failure(ENOENT);
  if (newValue) return failure(EPERM);
  if (!size) return result ? failure(EFAULT) : 0;
  const size_t room = result ? *size : SIZE_MAX;
  const auto bytes = std::visit([&](const auto& contents) { return bytesOf(contents, room); }, value->contents);
  if (bytes.size() > room) return failure(ENOMEM);
  if (result) std::memcpy(result, bytes.data(), bytes.size());
  *size = bytes.size();
  return 0;
} catch (const std::exception&) {
  return failure(ENOMEM);
}

} // namespace
} // namespace metalloid::darwin

using namespace metalloid::darwin;

int sysctlbyname(const char* name, void* value, size_t* size, void* newValue, size_t /*newSize*/) {
  return answer([&](const SystemValue& known) { return name && known.name == name; }, value, size, newValue);
}

int sysctl(int* name, unsigned length, void* value, size_t* size, void* newValue, size_t /*newSize*/) {
  if (!name || length < 2 || name[0] == 0) return failure(EINVAL);
  const std::pair numbers(name[0], name[1]);
  return answer([&](const SystemValue& known) { return known.numbers == numbers; }, value, size, newValue);
}
