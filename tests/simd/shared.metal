#include <simd/matrix_types.h>

#include "shared_types.h"

kernel void k(device Scene& scene) { scene.position = scene.rotation * vector_float3(1, 2, 3); }
