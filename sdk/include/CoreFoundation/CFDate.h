#pragma once

#include <CoreFoundation/CFBase.h>

typedef double CFTimeInterval;
// Seconds since the start of 2001, in UTC.
typedef CFTimeInterval CFAbsoluteTime;

CF_EXPORT const CFTimeInterval kCFAbsoluteTimeIntervalSince1970;
CF_EXPORT CFAbsoluteTime CFAbsoluteTimeGetCurrent(void);
