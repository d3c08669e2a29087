// metal-cpp names this type. No function makes one.
#pragma once

#include <CoreFoundation/CoreFoundation.h>
#include <mach/mach.h>

typedef struct __IOSurface* IOSurfaceRef;
