#include "progress.hpp"

#include <QuartzCore/QuartzCore.hpp>
#include <fmt/format.h>

#include <unistd.h>

namespace metalloid::command {
namespace {

constexpr double quietSeconds = 0.25, updateSeconds = 0.1;
constexpr const char* wipeLine = "\r\033[K";

} // namespace

Progress::Progress(uint64_t steps) : steps_(steps), nextUpdate_(CACurrentMediaTime() + quietSeconds) {}

Progress::~Progress() {
  if (shown_) std::fputs(wipeLine, stderr);
}

void Progress::step(const std::string& name) {
  const double share = double(started_++) / double(steps_), now = CACurrentMediaTime();
  if (now < nextUpdate_ || !isatty(STDERR_FILENO)) return;
  nextUpdate_ = now + updateSeconds;
  shown_ = true;
  fmt::print(stderr, "{}{:3.0f}%  {}", wipeLine, 100 * share, name);
}

} // namespace metalloid::command
