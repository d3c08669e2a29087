#include "check/report/report.hpp"

#include <fmt/ranges.h>
#include <nlohmann/json.hpp>

#include <set>

namespace metalloid::check {
namespace {

using Json = nlohmann::ordered_json;

std::string prefixOf(const Frame& frame) { return fmt::format("{}:{}:{}: ", frame.file, frame.line, frame.column); }
std::string prefixOf(const Step& step) { return step.calls.empty() ? "" : prefixOf(step.calls[0]); }

std::string excerptOf(const Frame& frame) {
  const size_t indent = frame.source.find_first_not_of(" \t");
  if (indent == std::string::npos) return "";
  std::string text = fmt::format("{:5} | {}\n", frame.line, frame.source.substr(indent));
  if (frame.column > indent) text += fmt::format("      | {:>{}}\n", "^", frame.column - indent);
  return text;
}

std::string textOf(const Step& step, const std::string& kernel) {
  std::string text = prefixOf(step) + "note: " + step.action;
  if (step.thread)
    text += fmt::format(" by thread ({}) of threadgroup ({})", fmt::join(*step.thread, ", "),
                        fmt::join(*step.threadgroup, ", "));
  text += step.kernel == kernel ? "\n" : fmt::format(" in kernel '{}'\n", step.kernel);
  for (size_t depth = 0; depth < step.calls.size(); ++depth) {
    if (depth > 0)
      text +=
          fmt::format("{}note: in this call of '{}'\n", prefixOf(step.calls[depth]), step.calls[depth - 1].function);
    text += excerptOf(step.calls[depth]);
  }
  return text;
}

Json jsonOf(const Step& step) {
  Json calls = Json::array();
  for (const Frame& frame : step.calls)
    calls.push_back({{"function", frame.function},
                     {"file", frame.file},
                     {"line", frame.line},
                     {"column", frame.column},
                     {"source", frame.source}});
  return {{"action", step.action},
          {"kernel", step.kernel},
          {"thread", step.thread ? Json(*step.thread) : Json()},
          {"threadgroup", step.threadgroup ? Json(*step.threadgroup) : Json()},
          {"calls", calls}};
}

} // namespace

std::string Report::key() const {
  std::multiset<std::string> places;
  for (const Step& step : steps) {
    std::string place = step.kernel;
    for (const Frame& frame : step.calls) place += prefixOf(frame) + frame.source;
    places.insert(std::move(place));
  }
  if (steps.empty()) places.insert(kernel + message);
  return fmt::format("{} {} {} {}", isError, kind, variable, places);
}

std::string Report::text() const {
  std::string text =
      fmt::format("{}{}: {}{}: {}{}\n", steps.empty() ? "" : prefixOf(steps[0]), isError ? "error" : "warning", kind,
                  kernel.empty() ? "" : fmt::format(" in kernel '{}'", kernel), message,
                  count > 1 ? fmt::format(" ({} times)", count) : "");
  for (const Step& step : steps) text += textOf(step, kernel);
  return text + "help: " + advice + "\n";
}

bool Reports::add(const Report& report) {
  const auto [entry, isNew] = indices_.try_emplace(report.key(), all_.size());
  if (isNew)
    all_.push_back(report);
  else
    all_[entry->second].count += report.count;
  return isNew;
}

std::string Reports::text() const {
  std::string text;
  for (const Report& report : all_) text += report.text();
  return text;
}

std::string Reports::json() const {
  Json reports = Json::array();
  for (const Report& report : all_) {
    Json steps = Json::array();
    for (const Step& step : report.steps) steps.push_back(jsonOf(step));
    reports.push_back({{"severity", report.isError ? "error" : "warning"},
                       {"kind", report.kind},
                       {"kernel", report.kernel},
                       {"variable", report.variable},
                       {"element", report.element},
                       {"message", report.message},
                       {"advice", report.advice},
                       {"count", report.count},
                       {"accesses", steps},
                       {"text", report.text()}});
  }
  return reports.dump(2, ' ', false, Json::error_handler_t::replace) + "\n";
}

} // namespace metalloid::check
