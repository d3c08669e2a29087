// Apple's metal-cpp brings CoreFoundation with it, and so most of the C library.
#include <CoreFoundation/CoreFoundation.h>

#include_next <Metal/Metal.hpp>
