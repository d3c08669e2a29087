// The checker's settings and its reports, for the whole process. All is safe to call from any thread.
#pragma once

#include "check/report.hpp"

namespace metalloid::check {

enum class Mode { Off, On, Strict };

Mode mode();
void setMode(Mode mode);
void setPrinting(bool prints);

// Prints those that are new, and brings the JSON file up to date.
void publish(const Reports& reports);

// All that were published since the last call.
Reports takeReports();

} // namespace metalloid::check
