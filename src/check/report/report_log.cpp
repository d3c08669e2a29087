#include "check/report/report_log.hpp"

#include "check/checker.hpp"
#include "support/error.hpp"
#include "support/sarif.hpp"

#include <fmt/format.h>
#include <unistd.h>

#include <atomic>
#include <charconv>
#include <cstring>
#include <filesystem>
#include <fstream>
#include <mutex>
#include <utility>

namespace metalloid::check {
namespace {

std::string_view setting(const char* name) {
  const char* value = std::getenv(name);
  return value ? value : "";
}

// A mistyped setting must not let faults pass.
Mode firstMode() {
  const std::string_view value = setting("METALLOID_CHECK");
  if (value.empty() || value == "0") return Mode::Off;
  if (value == "strict") return Mode::Strict;
  if (value != "1") complain(fmt::format("METALLOID_CHECK is '{}', not 0, 1 or strict: taking it as 1", value));
  return Mode::On;
}

// Apple's own switches.
bool isSwitchedOn(const char* name) { return !setting(name).empty() && setting(name) != "0"; }

int exitStatus() {
  const std::string_view value = setting("METALLOID_CHECK_EXIT");
  uint8_t status = 0;
  const auto [end, error] = std::from_chars(value.begin(), value.end(), status);
  if (value.empty() || (error == std::errc() && end == value.end())) return status;
  complain(fmt::format("METALLOID_CHECK_EXIT is '{}', not a number up to 255: taking it as 1", value));
  return 1;
}

std::filesystem::path jsonPath() {
  std::string path(setting("METALLOID_CHECK_JSON"));
  if (const size_t mark = path.find("%p"); mark != std::string::npos) path.replace(mark, 2, std::to_string(getpid()));
  return path.empty() ? "" : std::filesystem::absolute(path);
}

struct ReportLog {
  void save() {
    if (path.empty() || std::ofstream(path, std::ios::binary) << all.json() << std::flush) return;
    complain(fmt::format("cannot write the checker's reports to '{}': {}", path.string(), std::strerror(errno)));
    path.clear();
  }

  std::mutex mutex;
  Reports all, untaken;
  bool prints = true;
  std::filesystem::path path = jsonPath();
  const int status = exitStatus();
  const pid_t process = getpid();
};

std::atomic<bool> wasOn = false;

ReportLog& reportLog() {
  static ReportLog only;
  return only;
}

Mode noted(Mode mode) {
  if (mode != Mode::Off) {
    reportLog();
    wasOn = true;
  }
  return mode;
}

std::atomic<Mode>& currentMode() {
  static std::atomic<Mode> current = noted(firstMode());
  return current;
}

Violation violationOf(const Report& report) {
  for (const Step& step : report.steps)
    if (!step.calls.empty()) {
      const Frame& frame = step.calls.front();
      return {report.kernel, report.text(), frame.function, frame.file, frame.line, frame.column};
    }
  return {report.kernel, report.text()};
}

// It runs after the program's own handlers and destructors.
[[gnu::destructor]] void finish() {
  if (!wasOn || reportLog().process != getpid()) return;
  const std::lock_guard lock(reportLog().mutex);
  reportLog().save();
  recordSarif("", "");
  if (reportLog().status == 0 || reportLog().all.errors() == 0) return;
  std::fflush(nullptr);
  _exit(reportLog().status);
}

} // namespace

Mode mode() { return currentMode().load(std::memory_order_relaxed); }
void setMode(Mode mode) { currentMode() = noted(mode); }

bool validatesCalls() {
  static const bool isAsked = isSwitchedOn("MTL_DEBUG_LAYER");
  return isAsked || mode() != Mode::Off;
}

Mode modeOnCpu() {
  static const Mode otherwise = isSwitchedOn("MTL_SHADER_VALIDATION") ? Mode::Advisory : Mode::Off;
  const Mode own = mode();
  return own == Mode::Off ? otherwise : own;
}

void setPrinting(bool prints) {
  const std::lock_guard lock(reportLog().mutex);
  reportLog().prints = prints;
}

void publish(const Reports& reports) {
  if (reports.all().empty()) return;
  ReportLog& log = reportLog();
  const std::lock_guard lock(log.mutex);
  bool hasNews = false;
  for (const Report& report : reports.all()) {
    log.untaken.add(report);
    if (!log.all.add(report)) continue;
    hasNews = true;
    recordSarif(report.text(), report.kind);
    if (log.prints) std::fputs(report.text().c_str(), stderr);
  }
  if (hasNews) log.save();
}

void conclude(const Reports& reports) {
  publish(reports);
  std::string errors;
  std::vector<Violation> violations;
  for (const Report& report : reports.all()) {
    if (!report.isError) continue;
    errors += report.text();
    violations.push_back(violationOf(report));
  }
  if (!errors.empty()) throw Failure(errors, std::move(violations));
}

ReportSummary takeReports() {
  const std::lock_guard lock(reportLog().mutex);
  const Reports taken = std::exchange(reportLog().untaken, {});
  return {taken.errors(), taken.all().size() - taken.errors(), taken.text(), taken.json()};
}

} // namespace metalloid::check
