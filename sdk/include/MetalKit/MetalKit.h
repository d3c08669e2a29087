// There are no views or loaders here, but compute programs import this header for what it brings with it.
#pragma once

#import <Metal/Metal.h>
#import <QuartzCore/QuartzCore.h>
#include <simd/simd.h>
