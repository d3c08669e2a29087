#pragma once

#include "check/dispatch_state.hpp"
#include "check/report/findings.hpp"
#include "check/report/report.hpp"

namespace metalloid::check {

Report describe(const Finding& finding, const DispatchState& state);
Report describe(const Misuse& misuse, Mode mode);
// At the kernel's first use of the argument.
Report describe(const Misuse& misuse, const Dispatch& dispatch);

} // namespace metalloid::check
