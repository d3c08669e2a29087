// Lets one kernel be MSL, OpenCL C and CUDA C++. Each macro stands for what a programmer of that language would write,
// and the peers are told that their arguments do not overlap.
#if defined(__METAL_VERSION__)

#include <metal_stdlib>
using namespace metal;

typedef uint Index;
#define KERNEL(name, ...)                                                                                              \
  kernel void name(__VA_ARGS__, uint2 inGrid [[thread_position_in_grid]],                                              \
                   uint2 inGroup [[thread_position_in_threadgroup]], uint2 group [[threadgroup_position_in_grid]])
#define GLOBAL_X inGrid.x
#define GLOBAL_Y inGrid.y
#define LOCAL_X inGroup.x
#define LOCAL_Y inGroup.y
#define GROUP_X group.x
#define IN(type) const device type*
#define OUT(type) device type*
#define VALUE(type) constant type&
#define SHARED threadgroup
#define BARRIER() threadgroup_barrier(mem_flags::mem_threadgroup)
#define ATOMIC(type) atomic_##type
#define ATOMIC_ADD(place, value) atomic_fetch_add_explicit(&(place), value, memory_order_relaxed)
#define ATOMIC_LOAD(place) atomic_load_explicit(&(place), memory_order_relaxed)
#define ATOMIC_STORE(place, value) atomic_store_explicit(&(place), value, memory_order_relaxed)

#else

#define ATOMIC(type) type
#define ATOMIC_LOAD(place) (place)
#define ATOMIC_STORE(place, value) ((place) = (value))
#define VALUE(type) const type

#if defined(__CUDACC__)

typedef unsigned Index;
#define KERNEL(name, ...) __global__ void name(__VA_ARGS__)
#define GLOBAL_X (blockIdx.x * blockDim.x + threadIdx.x)
#define GLOBAL_Y (blockIdx.y * blockDim.y + threadIdx.y)
#define LOCAL_X threadIdx.x
#define LOCAL_Y threadIdx.y
#define GROUP_X blockIdx.x
#define IN(type) const type* __restrict__
#define OUT(type) type* __restrict__
#define SHARED __shared__
#define BARRIER() __syncthreads()
#define ATOMIC_ADD(place, value) atomicAdd(&(place), value)

__device__ inline float4 operator+(float4 a, float4 b) { return {a.x + b.x, a.y + b.y, a.z + b.z, a.w + b.w}; }
__device__ inline float4 operator*(float a, float4 b) { return {a * b.x, a * b.y, a * b.z, a * b.w}; }

#else

// An index that cannot wrap is what lets OpenCL's vectorisers see that neighbours use neighbouring addresses.
typedef size_t Index;
#define KERNEL(name, ...) __kernel void name(__VA_ARGS__)
#define GLOBAL_X get_global_id(0)
#define GLOBAL_Y get_global_id(1)
#define LOCAL_X get_local_id(0)
#define LOCAL_Y get_local_id(1)
#define GROUP_X get_group_id(0)
#define IN(type) const __global type* restrict
#define OUT(type) __global type* restrict
#define SHARED __local
#define BARRIER() barrier(CLK_LOCAL_MEM_FENCE)
#define ATOMIC_ADD(place, value) atomic_add(&(place), value)

#endif
#endif
