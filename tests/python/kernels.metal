#include <metal_stdlib>
using namespace metal;

template <class T> kernel void copy(const device T* x, device T* y, uint i [[thread_position_in_grid]]) { y[i] = x[i]; }

struct Particle {
  float mass;
  uchar kind;
  float2 place;
};

struct Scene {
  Particle particles[2];
  union {
    float depth;
    ushort halves[2];
  };
  uint spare;
  float2 phase;
};

#define COPY(T) template [[host_name("copy_" #T)]] kernel void copy(const device T*, device T*, uint);
COPY(bool) COPY(char) COPY(uchar) COPY(short) COPY(ushort) COPY(int) COPY(uint) COPY(long) COPY(ulong)
COPY(half) COPY(bfloat) COPY(float) COPY(float2) COPY(float3) COPY(packed_float3) COPY(float2x3) COPY(Particle)
COPY(long4) COPY(Scene)

kernel void twice(const device float* x, device float* y, uint i [[thread_position_in_grid]]) { y[i] = 2 * x[i]; }

kernel void add(device float* y, constant float& step, constant uint& times, uint i [[thread_position_in_grid]]) {
  y[i] += step * times;
}

kernel void weigh(constant Particle& particle, device float* y) { *y = particle.mass * particle.place.y + particle.kind; }

kernel void shape(device uint* y, uint3 place [[thread_position_in_grid]], uint3 grid [[threads_per_grid]],
                  uint3 group [[dispatch_threads_per_threadgroup]]) {
  for (uint axis = 0; axis < 3 && all(place == 0); ++axis) y[axis] = grid[axis], y[3 + axis] = group[axis];
}

kernel void count(device atomic_uint* total) { atomic_fetch_add_explicit(total, 1, memory_order_relaxed); }

kernel void reverse(device int* y, threadgroup int* stage, uint t [[thread_index_in_threadgroup]],
                    uint size [[threads_per_threadgroup]]) {
  stage[t] = y[t];
#ifndef RACY
  threadgroup_barrier(mem_flags::mem_threadgroup);
#endif
  y[t] = stage[size - 1 - t];
}

kernel void same_value(device int* y) { *y = 1; }

kernel void write_then_read(device int* first, device int* second) {
  first[1] = 7;
  second[1] = second[0] + 1;
}

constant float2 line [[function_constant(0)]];
constant bool has_bias [[function_constant(1)]];

kernel void affine(device float* y, const device float* bias [[function_constant(has_bias)]],
                   uint i [[thread_position_in_grid]]) {
  y[i] = line.x * y[i] + line.y + (has_bias ? bias[i] : 0);
}

kernel void spin(device uint* y, constant uint& steps) {
  for (uint step = 0; step < steps; ++step) *y = (*y ^ *y >> 7) * 1664525 + 1;
}
