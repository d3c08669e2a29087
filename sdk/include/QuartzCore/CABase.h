#pragma once

#include <CoreFoundation/CoreFoundation.h>
#include <CoreGraphics/CoreGraphics.h>

// Seconds on the monotonic clock, which a command buffer's times share.
CF_EXPORT CFTimeInterval CACurrentMediaTime(void);
