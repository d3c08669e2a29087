#pragma once

#include "check/report.hpp"
#include "check/watcher.hpp"

namespace metalloid::check {

Report describe(const Finding& finding, const Scene& scene);

} // namespace metalloid::check
