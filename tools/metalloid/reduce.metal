// A map, and five ways to add `count` values into `total`, each of which mends a fault of the one before.
#include <metal_stdlib>
using namespace metal;

// These agree with reductions.hpp.
constant uint groupSize = 256;
constant uint valuesPerLane = 32;

constant uint simdWidth = 32;

kernel void cosines(const device int* values, device float* results, uint i [[thread_position_in_grid]]) {
  results[i] = cos(float(values[i]));
}

static int valueOrZero(const device int* values, uint count, uint i) { return i < count ? values[i] : 0; }

static void publish(device atomic_int* total, const threadgroup int* partial, uint t) {
  if (t == 0) atomic_fetch_add_explicit(total, partial[0], memory_order_relaxed);
}

// Interleaved: every second thread adds, then every fourth. Each SIMD-group stays busy with ever fewer lanes.
kernel void reduce1(const device int* values, device atomic_int* total, constant uint& count,
                    uint i [[thread_position_in_grid]], uint t [[thread_index_in_threadgroup]]) {
  threadgroup int partial[groupSize];
  partial[t] = valueOrZero(values, count, i);
  threadgroup_barrier(mem_flags::mem_threadgroup);
  for (uint gap = 1; gap < groupSize; gap *= 2) {
    if (t % (2 * gap) == 0) partial[t] += partial[t + gap];
    threadgroup_barrier(mem_flags::mem_threadgroup);
  }
  publish(total, partial, t);
}

// Strided: the same additions by the first threads, so whole SIMD-groups rest. Their addresses lie far apart.
kernel void reduce2(const device int* values, device atomic_int* total, constant uint& count,
                    uint i [[thread_position_in_grid]], uint t [[thread_index_in_threadgroup]]) {
  threadgroup int partial[groupSize];
  partial[t] = valueOrZero(values, count, i);
  threadgroup_barrier(mem_flags::mem_threadgroup);
  for (uint gap = 1; gap < groupSize; gap *= 2) {
    const uint left = 2 * gap * t;
    if (left < groupSize) partial[left] += partial[left + gap];
    threadgroup_barrier(mem_flags::mem_threadgroup);
  }
  publish(total, partial, t);
}

static void foldInHalves(threadgroup int* partial, uint t) {
  threadgroup_barrier(mem_flags::mem_threadgroup);
  for (uint left = groupSize / 2; left > 0; left /= 2) {
    if (t < left) partial[t] += partial[t + left];
    threadgroup_barrier(mem_flags::mem_threadgroup);
  }
}

// Halving: the upper half is added to the lower, so neighbours use neighbouring addresses. Half the threads only load.
kernel void reduce3(const device int* values, device atomic_int* total, constant uint& count,
                    uint i [[thread_position_in_grid]], uint t [[thread_index_in_threadgroup]]) {
  threadgroup int partial[groupSize];
  partial[t] = valueOrZero(values, count, i);
  foldInHalves(partial, t);
  publish(total, partial, t);
}

// First add while loading: every thread adds two values, in half as many threadgroups. Barriers still take the time.
kernel void reduce4(const device int* values, device atomic_int* total, constant uint& count,
                    uint group [[threadgroup_position_in_grid]], uint t [[thread_index_in_threadgroup]]) {
  threadgroup int partial[groupSize];
  const uint first = 2 * groupSize * group + t;
  partial[t] = valueOrZero(values, count, first) + valueOrZero(values, count, first + groupSize);
  foldInHalves(partial, t);
  publish(total, partial, t);
}

// SIMD sums: each SIMD-group reads 4 KiB in a row with no load waiting for another, and meets one barrier.
kernel void reduce5(const device int* values, device atomic_int* total, constant uint& count,
                    uint group [[threadgroup_position_in_grid]], uint lane [[thread_index_in_simdgroup]],
                    uint simd [[simdgroup_index_in_threadgroup]]) {
  constexpr uint simdgroups = groupSize / simdWidth, run = simdWidth * valuesPerLane;
  threadgroup int partial[simdgroups];
  const uint first = (group * simdgroups + simd) * run;
  int sum = 0;
  if (first + run <= count) {
    const device int* own = values + first + lane;
#pragma unroll
    for (uint step = 0; step < valuesPerLane; ++step) sum += own[step * simdWidth];
  } else {
    for (uint i = first + lane; i < count; i += simdWidth) sum += values[i];
  }
  sum = simd_sum(sum);
  if (lane == 0) partial[simd] = sum;
  threadgroup_barrier(mem_flags::mem_threadgroup);
  if (simd != 0) return;
  sum = simd_sum(lane < simdgroups ? partial[lane] : 0);
  if (lane == 0) atomic_fetch_add_explicit(total, sum, memory_order_relaxed);
}
