#pragma once

#include "check/findings.hpp"
#include "check/report.hpp"
#include "check/scene.hpp"

namespace metalloid::check {

Report describe(const Finding& finding, const Scene& scene);

} // namespace metalloid::check
