// The reports of the whole process. It also defines the settings in checker.hpp.
#pragma once

#include "check/report/report.hpp"

namespace metalloid::check {

// Prints those that are new, and brings the files up to date. Safe to call from any thread.
void publish(const Reports& reports);

// Publishes them, and throws a Failure if there is an error among them.
void conclude(const Reports& reports);

} // namespace metalloid::check
