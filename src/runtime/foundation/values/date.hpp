#pragma once

#import <Foundation/NSDate.h>

#include <ctime>
#include <string>

@class NSTimeZone;

namespace metalloid::runtime {

// On the system's clock, and within the years that a calendar can name.
timespec timespecOf(NSDate* date);

// The pattern is Unicode's, such as "yyyy-MM-dd". A nil zone is the process's.
std::string formatDate(NSDate* date, std::string_view pattern, NSTimeZone* zone);

} // namespace metalloid::runtime
