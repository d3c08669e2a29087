// What the engine's own code needs of the processor that it was built for. Each header defines:
//   FloatState           the floating-point mode and flags
//   orderStreamedStores  after which stores that bypassed the caches are ordered as any others are
//   seeNewCode           after which this thread may run code that another has linked
//   withVectorsOf        which gives a function the instruction set for matmul/strip.hpp with vectors of that size
#pragma once

#ifdef __aarch64__
#include "cpu/host/aarch64.hpp"
#else
#include "cpu/host/x86_64.hpp"
#endif
