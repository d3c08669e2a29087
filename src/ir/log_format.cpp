#include "ir/log_format.hpp"

#include <fmt/printf.h>

#include <algorithm>
#include <array>
#include <bit>
#include <cstring>
#include <string_view>

namespace metalloid::ir {
namespace {

// Each `take` removes what it returns from the front of `bytes`. A kernel can overwrite the log like any memory, so
// reading past the end gives zeros.
std::string_view take(std::string_view& bytes, size_t count) {
  const std::string_view front = bytes.substr(0, count);
  bytes.remove_prefix(front.size());
  return front;
}

template <class Number> Number take(std::string_view& bytes) {
  Number number{};
  take(bytes, sizeof number).copy(reinterpret_cast<char*>(&number), sizeof number);
  return number;
}

std::string_view takeAnyOf(std::string_view& bytes, std::string_view characters) {
  return take(bytes, bytes.find_first_not_of(characters));
}

std::string_view takeUpTo(std::string_view& bytes, char end) {
  const std::string_view text = take(bytes, bytes.find(end));
  take(bytes, 1);
  return text;
}

struct Element {
  bool floating;
  uint64_t bits;

  double real() const { return floating ? std::bit_cast<float>(uint32_t(bits)) : double(int64_t(bits)); }
};

std::vector<Element> takeArgument(std::string_view& arguments) {
  const bool floating = take<uint8_t>(arguments) != 0;
  std::vector<Element> elements(take<uint8_t>(arguments));
  for (Element& element : elements) element = {floating, take<uint64_t>(arguments)};
  return elements;
}

// `layout` is the percent sign with its flags, width and precision.
std::string formatElement(const std::string& layout, std::string_view length, char conversion, Element element) {
  const std::string format = layout + conversion;
  if (std::string_view("aAeEfFgG").find(conversion) != std::string_view::npos)
    return fmt::sprintf(format, element.real());
  if (element.floating) return fmt::sprintf(layout + 'g', element.real());
  if (conversion == 'p') return fmt::format("{:#x}", element.bits);
  if (conversion == 'c') return fmt::sprintf(format, char(element.bits));
  const int unused = length == "hh" ? 56 : length == "h" ? 48 : length.empty() || length == "hl" ? 32 : 0;
  if (conversion == 'd' || conversion == 'i') return fmt::sprintf(format, int64_t(element.bits << unused) >> unused);
  return fmt::sprintf(format, element.bits << unused >> unused);
}

// A width or a precision: written out, or `*` for the next argument. The bound keeps a wild one from filling memory.
std::string takeCount(std::string_view& format, std::string_view& arguments) {
  if (!format.starts_with('*')) return std::string(takeAnyOf(format, "0123456789").substr(0, 3));
  take(format, 1);
  const std::vector<Element> count = takeArgument(arguments);
  return count.empty() ? "" : std::to_string(std::clamp(int32_t(count[0].bits), -999, 999));
}

// `format` starts just after a percent sign. A specifier that is unknown, or has no argument, stays as written.
std::string takeSpecifier(std::string_view& format, std::string_view& arguments) {
  const std::string_view start = format;
  std::string layout = "%" + std::string(takeAnyOf(format, "-+ #0"));
  layout += takeCount(format, arguments);
  if (!takeAnyOf(format, ".").empty()) {
    const std::string precision = takeCount(format, arguments);
    if (!precision.starts_with('-')) layout += "." + precision;
  }
  if (!takeAnyOf(format, "v").empty()) takeAnyOf(format, "0123456789");
  const std::string_view length = takeAnyOf(format, "hljztL");
  const char conversion = take<char>(format);
  if (conversion == '%') return "%";

  const std::vector<Element> elements = takeArgument(arguments);
  if (elements.empty() || std::string_view("aAcdeEfFgGiopuxX").find(conversion) == std::string_view::npos)
    return "%" + std::string(start.substr(0, start.size() - format.size()));
  std::string text;
  for (const Element& element : elements)
    text += (&element == elements.data() ? "" : ",") + formatElement(layout, length, conversion, element);
  return text;
}

LogMessage formatRecord(std::string_view record) {
  const auto type = LogType(std::min(take<uint8_t>(record), uint8_t(LogType::Fault)));
  const std::string subsystem(takeUpTo(record, 0)), category(takeUpTo(record, 0));
  std::string_view format = takeUpTo(record, 0);

  std::string line;
  while (!format.empty()) {
    line += take(format, format.find('%'));
    if (!take(format, 1).empty()) line += takeSpecifier(format, record);
  }
  if (line.ends_with('\n')) line.pop_back();
  return {type, subsystem, category, line};
}

} // namespace

std::string LogMessage::line() const {
  const char* level = std::array{"debug: ", "info: ", "", "error: ", "fault: "}[size_t(type)];
  return subsystem.empty() && category.empty() ? level + text
                                               : fmt::format("[{}:{}] {}{}", subsystem, category, level, text);
}

std::vector<LogMessage> formatLog(std::span<const std::byte> buffer) {
  std::string_view bytes(reinterpret_cast<const char*>(buffer.data()), buffer.size());
  const auto header = take<LogHeader>(bytes);
  bytes = bytes.substr(0, header.reserved);

  std::vector<LogMessage> messages;
  for (uint32_t size = take<uint32_t>(bytes); size > sizeof size && size - sizeof size <= bytes.size();
       size = take<uint32_t>(bytes))
    messages.push_back(formatRecord(take(bytes, size - sizeof size)));
  if (header.dropped != 0)
    messages.push_back(
        {.text = fmt::format("metalloid: the log is full; {} more messages were dropped", header.dropped),
         .isNotice = true});
  return messages;
}

} // namespace metalloid::ir
