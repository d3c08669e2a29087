// The four STREAM kernels, with their set-up and their check. Each thread has four floats.
#include <metal_stdlib>
using namespace metal;

// In [1, 2) and different from its neighbours, with few enough digits that the kernels' arithmetic is exact.
static float4 firstValue(uint i) { return 1.0f + (float(i * 2654435761u >> 18) * 4.0f + float4(0, 1, 2, 3)) / 65536.0f; }

kernel void stream_fill(device float4* a, uint i [[thread_position_in_grid]]) { a[i] = firstValue(i); }

kernel void stream_copy(const device float4* a, device float4* c, uint i [[thread_position_in_grid]]) { c[i] = a[i]; }

kernel void stream_scale(const device float4* c, device float4* b, constant float& scalar,
                         uint i [[thread_position_in_grid]]) {
  b[i] = scalar * c[i];
}

kernel void stream_add(const device float4* a, const device float4* b, device float4* c,
                       uint i [[thread_position_in_grid]]) {
  c[i] = a[i] + b[i];
}

kernel void stream_triad(const device float4* b, const device float4* c, device float4* a, constant float& scalar,
                         uint i [[thread_position_in_grid]]) {
  a[i] = b[i] + scalar * c[i];
}

// Sets `wrong` unless every element is `factor` times its first value, to within a relative `tolerance`.
kernel void stream_check(const device float4* array, device atomic_uint* wrong, constant float& factor,
                         constant float& tolerance, uint i [[thread_position_in_grid]]) {
  const float4 wanted = factor * firstValue(i);
  if (!all(abs(array[i] - wanted) < tolerance * abs(wanted))) atomic_store_explicit(wrong, 1, memory_order_relaxed);
}
