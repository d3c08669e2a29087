// The buffer that os_log writes to (msl/metal_logging). Stored libraries hold the writing side, so it never changes.
//
// It starts with a LogHeader. Each record after it is: its size (4 bytes), its log_type (1), then the subsystem, the
// category and the format, each ended by a zero, then for each argument whether it is floating (1), its number of
// elements (1) and each element (8: an extended integer, or a float's bits). Numbers are little-endian and unaligned.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <string>
#include <vector>

namespace metalloid::ir {

constexpr size_t logBufferSize = 1 << 20;

// As constructed, it is all that an empty log needs: the bytes after it may hold anything.
struct LogHeader {
  uint32_t capacity = logBufferSize - 3 * sizeof(uint32_t);
  // May exceed the capacity.
  uint32_t reserved = 0;
  uint32_t dropped = 0;
};

enum class LogType : uint8_t { Debug, Info, Default, Error, Fault };

struct LogMessage {
  LogType type = LogType::Default;
  std::string subsystem, category;
  std::string text;      // with no newline at its end
  bool isNotice = false; // from Metalloid itself, and for every level

  std::string line() const;
};

// The kernels' messages, and a last one that counts those that did not fit.
std::vector<LogMessage> formatLog(std::span<const std::byte> buffer);

} // namespace metalloid::ir
