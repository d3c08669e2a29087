#include <metal_stdlib>
using namespace metal;

kernel void twice(const device float* x, device float* y, uint i [[thread_position_in_grid]]) { y[i] = 2 * x[i]; }
