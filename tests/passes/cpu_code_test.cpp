// That the CPU's optimisations fire, as its machine code shows.
#include "source_rig.hpp"

#include <fmt/format.h>

namespace metalloid::test {
namespace {

std::string kernel(const std::string& body, const std::string& type = "float") {
  return fmt::format("kernel void k(device {0}* out, const device {0}* in, const device uint* at, constant uint& n,"
                     "uint i [[thread_position_in_grid]], uint t [[thread_index_in_threadgroup]]) {{ {1} }}",
                     type, body);
}

TEST(CpuCode, NeighbouringLanesShareVectorInstructions) {
  for (const auto& [isa, registers] : {std::pair(Isa::Sse2, "xmm"), {Isa::Avx2, "ymm"}, {Isa::Avx512, "zmm"}}) {
    const std::string code = assemblyOf(kernel("out[i] = in[i] * 3;"), isa);
    EXPECT_GT(countMatches(code, std::string("mulps.*") + registers), 0U) << registers;
    EXPECT_EQ(countMatches(code, "mulss|gather|scatter"), 0U) << registers;
  }
}

TEST(CpuCode, NeonTakesFourFloatsOrEightHalvesAtOnce) {
  for (const auto& [type, lanes] : {std::pair("float", "4s"), {"half", "8h"}}) {
    const std::string code = assemblyOf(kernel("out[i] = in[i] * 3;", type), Isa::Neon);
    EXPECT_GT(countMatches(code, std::string("fmul.*\\.") + lanes), 0U) << type;
    EXPECT_EQ(countMatches(code, "fmul[[:space:]]+[sh]"), 0U) << type;
  }
}

TEST(CpuCode, AtomicsAndFencesOrderAccessesOnArm) {
  for (const auto& [statement, instruction] :
       {std::pair("atomic_store_explicit(out, 1, memory_order_relaxed);", "stlr"),
        {"while (!atomic_load_explicit(out, memory_order_relaxed));", "ldar"},
        {"while (atomic_exchange_explicit(out, 1, memory_order_relaxed));", "swpal"},
        {"atomic_thread_fence(mem_flags::mem_device, memory_order_seq_cst);", "dmb[[:space:]]+ish$"}})
    EXPECT_GT(countMatches(assemblyOf(kernel(statement, "atomic_uint"), Isa::Neon), instruction), 0U) << statement;
}

TEST(CpuCode, ScatteredLoadsAreGathersAtAnyAlignment) {
  for (const std::string load : {"in[at[i]]", "*(const device ushort*)((const device char*)in + at[i])"})
    EXPECT_GT(countMatches(assemblyOf(kernel("out[i] = " + load + ";"), Isa::Avx2), "gather"), 0U) << load;
}

TEST(CpuCode, RowsAndRecordsNeedNoGather) {
  for (const char* body : {"float x = 0; for (uint j = 0; j < n; ++j) x = x * x + in[i * n + j]; out[i] = x;",
                           "for (uint j = 0; j < 7; ++j) out[7 * i + j] = in[7 * i + j] * in[7 * i + 6 - j];",
                           "const device float* p = in + 3 * at[i]; out[i] = p[0] > 0 ? p[1] * p[2] : 1;"})
    for (const Isa isa : {Isa::Avx2, Isa::Avx512})
      EXPECT_EQ(countMatches(assemblyOf(kernel(body), isa), "gather|scatter"), 0U) << body;
}

TEST(CpuCode, ALongRowIsVectorisedAlongItself) {
  const std::string code = assemblyOf(
      kernel("uint sum = 0; for (uint j = at[i]; j < at[i + 1]; ++j) sum += in[j]; out[i] = sum;", "uint"), Isa::Avx2);
  EXPECT_GT(countMatches(code, "(vpand|vmovdqu).*\\(%r[^s].*ymm"), 0U);
  EXPECT_GT(countMatches(code, "vextracti128"), 0U);
}

TEST(CpuCode, EachIdiomHasItsInstruction) {
  const std::string row = "for (uint j = 0; j < n; ++j) ";
  for (const auto& [body, type, instruction] : std::initializer_list<std::array<std::string, 3>>{
           {"int sum = 0;" + row + "sum += in[i * n + j] * in[j]; out[i] = sum >> 9;", "char", "vpmaddwd|vpdpwssd"},
           {"uint j = 0; while (j < n && in[i * n + j]) ++j; out[i] = j;", "uchar", "vpcmpeqb"},
           {"float most = 0; uint best = 0;" + row +
                "if (in[i * n + j] > most) most = in[i * n + j], best = j; out[i] = best;",
            "float", "vmaxss"},
           {"out[i] = min(abs(in[i] + 2 * in[i + n] - in[i + 2 * n]), 255);", "uchar", "vpaddw"},
           {"out[i] = popcount(in[i]) + popcount(in[i + n]) + popcount(at[i]);", "uint", "vpsrld.\\$16"},
           {"out[i] = in[i] < n ? 7 : at[i];", "uint", "vpcmpgtd"},
           {"out[i] = in[i ^ n];", "float", "vmovups.*\\), %ymm"},
           {"out[i] = in[i];", "float", "prefetcht0"}})
    EXPECT_GT(countMatches(assemblyOf(kernel(body, type), Isa::Avx2), instruction), 0U) << body;
}

TEST(CpuCode, ASmallTableOfBytesNeedsNoGather) {
  for (const Isa isa : {Isa::Avx2, Isa::Avx512})
    EXPECT_EQ(countMatches(assemblyOf(kernel("out[i] = in[at[i] & 255];", "uchar"), isa), "gather"), 0U);
}

TEST(CpuCode, ALongLoopRunsInSlices) {
  constexpr size_t steps = 100;
  std::string body = "uint x = at[i]; for (uint j = 0; j < n; ++j) {";
  for (size_t step = 0; step < steps; ++step) body += "x = x * x ^ x >> 3;";
  EXPECT_EQ(countMatches(assemblyOf(kernel(body + "} out[i] = simd_sum(x);", "uint"), Isa::Avx2), "vpmulld"),
            2 * steps);
}

TEST(CpuCode, FourMatrixProductsShareTheirLeftFactorWithAvx512) {
  const std::string code = assemblyOf(kernel(R"(
    simdgroup_float8x8 a, b, c[4];
    simdgroup_load(a, in);
    for (int j = 0; j < 4; ++j) simdgroup_load(b, in + 64 * j + 64), simdgroup_multiply(c[j], a, b);
    for (int j = 0; j < 4; ++j) simdgroup_store(c[j], out + 64 * j);)"),
                                      Isa::Avx512);
  EXPECT_EQ(countMatches(code, "call.*multiply"), 1U);
  EXPECT_EQ(countMatches(code, "vfmadd.*zmm"), 4U * 32);
}

TEST(CpuCode, PartialSumsKeepTheirOwnChains) {
  const std::string code = assemblyOf(kernel(R"(
    float total = 0;
    for (uint j = 0; j < n; ++j) {
      float sums[2] = {};
      for (uint k = 0; k < 8; ++k) sums[k % 2] += in[i + 32 * k] * in[8 * j + k];
      total += in[j] * (sums[0] + sums[1]);
    }
    out[i] = total;)"),
                                      Isa::Avx2);
  EXPECT_GT(countMatches(code, "vaddps"), 0U);
}

TEST(CpuCode, LongsAreReducedByAConstantInVectors) {
  const std::string code = assemblyOf(kernel("out[i] = in[i] % 998244353;", "ulong"), Isa::Avx2);
  EXPECT_EQ(countMatches(code, "mulx|pextrq"), 0U);
}

TEST(CpuCode, AThreadsArrayIsInterleaved) {
  const std::string code = assemblyOf(
      kernel("float own[64]; for (uint j = 0; j < n; ++j) own[j] = in[i] + j; out[i] = own[at[0]];"), Isa::Avx512);
  EXPECT_EQ(countMatches(code, "gather|scatter"), 0U);
}

TEST(CpuCode, OnlyALargeOutputBypassesTheCaches) {
  EXPECT_GT(countMatches(assemblyOf(kernel("out[i] = in[i];"), Isa::Avx2, largeGridVariant()), "movnt"), 0U);
  EXPECT_EQ(countMatches(assemblyOf(kernel("out[i] = in[i];"), Isa::Avx2), "movnt"), 0U);
}

TEST(CpuCode, WhatBypassesTheCachesIsNotPrefetched) {
  EXPECT_EQ(countMatches(assemblyOf(kernel("out[i] = n;"), Isa::Avx2, largeGridVariant()), "prefetch"), 0U);
}

TEST(CpuCode, LongStepsArePrefetched) {
  const std::string code = assemblyOf(
      kernel("float sum = 0; for (uint j = 0; j < n; ++j) sum += in[i + 4096 * j]; out[i] = sum;"), Isa::Avx2);
  EXPECT_GT(countMatches(code, "prefetch"), 0U);
}

TEST(CpuCode, OnlyUnobservedAtomicsAreTallied) {
  const std::string update =
      "atomic_fetch_add_explicit((device atomic_uint*)out + at[i] % 256, 1, memory_order_relaxed)";
  const std::string unlockedUpdate = "^\t(inc|add)l\t.*,%r.*\\)$";
  EXPECT_GT(countMatches(assemblyOf(kernel(update + ";"), Isa::Avx2), unlockedUpdate), 0U);
  EXPECT_EQ(countMatches(assemblyOf(kernel("if (" + update + " == 9) out[999] = 1;"), Isa::Avx2), unlockedUpdate), 0U);
}

TEST(CpuCode, FastReciprocalRootsUseTheEstimate) {
  EXPECT_GT(countMatches(assemblyOf(kernel("out[i] = rsqrt(in[i]);"), Isa::Avx512), "rsqrt14"), 0U);
}

// LLVM 22 may spill the result of `kmovb` between mask registers without the zeros that it is there to add.
TEST(CpuCode, NoMaskIsPaddedByAByteMove) {
  for (const std::string type : {"uchar", "ushort", "float", "packed_char3", "packed_float3", "uchar2", "ulong"})
    for (const std::string index : {"i / 8 * n + i % 8", "i / 4 * n + i % 4", "i / 8 * 11 + i % 8"}) {
      const std::string code =
          assemblyOf(kernel(fmt::format("if (at[i]) out[{0}] = in[{0}];", index), type), Isa::Avx512);
      EXPECT_GT(countMatches(code, "mov.*\\) \\{%k"), 0U) << type << " at " << index;
      EXPECT_EQ(countMatches(code, "kmovb\t%k., (%k|.*\\()"), 0U) << type << " at " << index;
    }
}

} // namespace
} // namespace metalloid::test
