// Apple's vectors, matrices and quaternions on the host, with the layout that kernels give them.
#pragma once

#ifdef __METAL_VERSION__
#include_next <simd/simd.h>
#else
#include "common.h"
#include "conversion.h"
#include "geometry.h"
#include "logic.h"
#include "math.h"
#include "matrix.h"
#include "packed.h"
#include "quaternion.h"
#include "vector_make.h"
#endif
