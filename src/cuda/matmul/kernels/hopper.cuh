// The instructions of compute capability 9.0 that a pipelined product needs. Addresses are in shared memory.
#pragma once

#include "device.cuh"

namespace metalloid::cuda::matmul {

// It goes through phases, each of which ends once its arrivals and the bytes that it expects are in.
struct Barrier {
  DEVICE void initialise(unsigned arrivals) {
    asm volatile("mbarrier.init.shared::cta.b64 [%0], %1;\nfence.proxy.async.shared::cta;" ::"r"(sharedAddress(this)),
                 "r"(arrivals)
                 : "memory");
  }

  DEVICE void arrive() {
    asm volatile("mbarrier.arrive.shared::cta.b64 _, [%0];" ::"r"(sharedAddress(this)) : "memory");
  }

  DEVICE void arriveAndExpect(unsigned bytes) {
    asm volatile("mbarrier.arrive.expect_tx.shared::cta.b64 _, [%0], %1;" ::"r"(sharedAddress(this)), "r"(bytes)
                 : "memory");
  }

  DEVICE void waitForPhase(unsigned parity) {
    asm volatile("{\n.reg .pred ended;\nagain: mbarrier.try_wait.parity.shared::cta.b64 ended, [%0], %1;\n"
                 "@!ended bra again;\n}" ::"r"(sharedAddress(this)),
                 "r"(parity)
                 : "memory");
  }

  uint64_t state;
};

DEVICE void startCopy(uint32_t to, uint64_t fromGlobal, unsigned bytes, Barrier& done) {
  asm volatile("cp.async.bulk.shared::cluster.global.mbarrier::complete_tx::bytes [%0], [%1], %2, [%3];" ::"r"(to),
               "l"(fromGlobal), "r"(bytes), "r"(sharedAddress(&done))
               : "memory");
}

// All four warps of a warpgroup call these.
DEVICE void beginProducts() { asm volatile("wgmma.fence.sync.aligned;" ::: "memory"); }
DEVICE void endProducts() { asm volatile("wgmma.commit_group.sync.aligned;" ::: "memory"); }
template <unsigned Pending> DEVICE void waitForProducts() {
  asm volatile("wgmma.wait_group.sync.aligned %0;" ::"n"(Pending) : "memory");
}

// Keeps the compiler from reading a sum before the wait that precedes this.
DEVICE float settled(float& sum) {
  asm volatile("" : "+f"(sum)::"memory");
  return sum;
}

// Describes lines of 128 bytes, swizzled in groups of 8.
DEVICE uint64_t describeLines(uint32_t address) {
  constexpr uint64_t swizzle128 = uint64_t(1) << 62, groupStride = uint64_t(Split::swizzleBytes / 16) << 32;
  return swizzle128 | groupStride | address / 16;
}

#define NAMES_0                                                                                                        \
  "%0, %1, %2, %3, %4, %5, %6, %7, %8, %9, %10, %11, %12, %13, %14, %15"                                               \
  ", %16, %17, %18, %19, %20, %21, %22, %23, %24, %25, %26, %27, %28, %29, %30, %31"
#define NAMES_32                                                                                                       \
  ", %32, %33, %34, %35, %36, %37, %38, %39, %40, %41, %42, %43, %44, %45, %46, %47"                                   \
  ", %48, %49, %50, %51, %52, %53, %54, %55, %56, %57, %58, %59, %60, %61, %62, %63"
#define SUMS_4(i) "+f"(sums[i]), "+f"(sums[i + 1]), "+f"(sums[i + 2]), "+f"(sums[i + 3])
#define SUMS_16(i) SUMS_4(i), SUMS_4(i + 4), SUMS_4(i + 8), SUMS_4(i + 12)
#define SUMS_32(i) SUMS_16(i), SUMS_16(i + 16)
#define PRODUCT(columns, names, ...)                                                                                   \
  asm volatile("wgmma.mma_async.sync.aligned.m64n" #columns "k16.f32.f16.f16 {" names                                  \
               "}, %[a], %[b], %[keep], 1, 1, 0, 0;"                                                                   \
               : __VA_ARGS__                                                                                           \
               : [a] "l"(left), [b] "l"(right), [keep] "n"(int(Accumulates)))

// Starts the product of 64 lines of 16 halves with twice as many lines as a thread has sums.
template <bool Accumulates, unsigned Count>
DEVICE void startProduct(float (&sums)[Count], uint64_t left, uint64_t right) {
  if constexpr (Count == 32) PRODUCT(64, NAMES_0, SUMS_32(0));
  if constexpr (Count == 64) PRODUCT(128, NAMES_0 NAMES_32, SUMS_32(0), SUMS_32(32));
}

} // namespace metalloid::cuda::matmul
