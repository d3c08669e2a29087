// That the NVIDIA engine's optimisations fire, as its PTX shows.
#include "source_rig.hpp"

namespace metalloid::test {
namespace {

std::string kernel(const std::string& body) {
  return "kernel void k(device float* out, const device float* in, constant uint* n, uint i "
         "[[thread_position_in_grid]],"
         "uint t [[thread_index_in_threadgroup]]) {" +
         body + "}";
}

size_t count(const std::string& body, const std::string& pattern, const ir::Variant& variant = usualVariant()) {
  return countMatches(ptxOf(kernel(body), variant).text, pattern);
}

TEST(Ptx, IndependentLanesKeepTheirBranches) {
  EXPECT_EQ(count("if (in[i] > 0) out[i] = 1; else out[i] += 2;", "vote|bar\\."), 0U);
}

TEST(Ptx, AccessesThatOtherLanesSeeAreOrdered) {
  EXPECT_GT(count("out[i] = in[i]; out[i] += out[i ^ 1];", "bar.warp.sync"), 0U);
}

TEST(Ptx, OnlyWhatNothingWritesIsLoadedAsUnchanging) {
  EXPECT_EQ(count("out[i] = in[i] + n[i];", "ld.global.nc"), 2U);
  EXPECT_EQ(count("out[i] = in[i] + n[i];", "ld.global.nc", {}), 0U);
}

TEST(Ptx, AProvenAlignmentNeedsNoTest) {
  const std::string copy = "((device float4*)out)[i] = ((const device float4*)in)[i];";
  EXPECT_EQ(count(copy, "ld.global"), 1U);
  EXPECT_EQ(count(copy, "and.b32.* 15;"), 0U);
}

TEST(Ptx, AnAddressInBytesGetsAWideANarrowAndABytewiseCopy) {
  const std::string load =
      "float4 v = *(const device float4*)((const device char*)in + i * 17); ((device float4*)out)[i] = v;";
  EXPECT_EQ(count(load, "ld.global.nc.v(4.b32|2.b64)"), 1U);
  EXPECT_EQ(count(load, "ld.global.nc.b32"), 4U);
  EXPECT_EQ(count(load, "ld.global.nc.b8"), 16U);
}

TEST(Ptx, NeighbouringScalarsAreOneLoad) {
  EXPECT_EQ(count("const device float* p = in + n[0] + 4 * i; out[i] = p[0] * p[1] + p[2] * p[3];", "ld.global.nc.v"),
            1U);
}

TEST(Ptx, ConstantsOfAnIndexGoInTheInstruction) {
  EXPECT_EQ(count("uint at = n[i]; out[i] = in[at] + in[at + 256];", "ld.global.*\\+1024\\]"), 1U);
}

// Two steps for each of two matrices of sums, from `source`.
std::string products(const std::string& type, const std::string& loop, const std::string& source) {
  return "using T = " + type +
         R"(; threadgroup T tile[1024]; tile[t] = T(in[t]); threadgroup_barrier(mem_flags::mem_threadgroup);
    simdgroup_float8x8 c[2] = {simdgroup_float8x8(0), simdgroup_float8x8(0)};)" +
         loop + R"(
      for (int k = 0; k < 2; ++k) {
        simdgroup_matrix<T, 8> a, b;
        simdgroup_load(b, )" +
         source + R"( + 64 * k);
        for (int row = 0; row < 2; ++row) {
          simdgroup_load(a, )" +
         source + R"( + 128 + 64 * (2 * k + row));
          simdgroup_multiply_accumulate(c[row], a, b, c[row]);
        }
      }
    simdgroup_store(c[0], out); simdgroup_store(c[1], out + 64);)";
}

TEST(Ptx, FourProductsOfHalvesAreOneInstruction) {
  EXPECT_EQ(count(products("half", "", "tile"), "mma.sync"), 1U);
  EXPECT_EQ(count(products("half", "", "tile"), "ldmatrix"), 2U);
  EXPECT_EQ(count(products("half", "", "tile"), "movmatrix|ld.shared"), 0U);
}

TEST(Ptx, FloatsAreSplitForTheTensorCores) {
  EXPECT_EQ(count(products("float", "", "tile"), "mma.sync.*m16n8k16.*bf16"), 6U);
  EXPECT_EQ(count(products("float", "", "tile"), "shfl|movmatrix"), 0U);
}

TEST(Ptx, MatricesThatALoopTakesFromABufferAreCopiedAhead) {
  const std::string source = "(const device T*)in + 512 * j";
  const std::string counted = products("half", "const int end = n[0]; for (int j = 0; j < end; ++j)", source);
  EXPECT_GT(ptxOf(kernel(counted)).stagingSize, 0U);
  EXPECT_GT(count(counted, "ldmatrix"), 0U);
  EXPECT_EQ(count(products("half", "for (int j = 0; n[j] != 0; ++j)", source), "cp.async|ldmatrix"), 0U);
}

TEST(Ptx, AWarpRunsSeveralSimdgroupsThatShareAFactor) {
  const auto inStep = [](uint32_t threads, const std::string& source) {
    ir::Variant variant = usualVariant();
    variant.groupSize = {threads, 1, 1};
    const std::string body = products("half", "const int end = n[0]; for (int j = 0; j < end; ++j)", source);
    return ptxOf(kernel(body), variant).folding.simdgroupsInStep;
  };
  EXPECT_EQ(inStep(512, "(const device T*)in + 512 * j"), 4U);
  EXPECT_EQ(inStep(512, "(const device T*)in + 512 * (8 * j + t / 64)"), 2U);
  EXPECT_EQ(inStep(512, "(const device T*)in + 512 * (16 * j + t / 32)"), 1U);
  EXPECT_EQ(inStep(128, "(const device T*)in + 512 * j"), 1U);
}

TEST(Ptx, ALoopWithBarriersLoadsAnIterationAhead) {
  const auto loads = [](const std::string& last) {
    return count("threadgroup float tile[128]; float sum = 0; const int end = n[0];"
                 "_Pragma(\"nounroll\") for (int j = 0; j < end; ++j) { tile[t] = out[128 * j + i];"
                 "threadgroup_barrier(mem_flags::mem_threadgroup); sum += tile[127 - t];" +
                     last + "threadgroup_barrier(mem_flags::mem_device); } out[i] = sum;",
                 "ld.global.b32");
  };
  EXPECT_EQ(loads(""), 2U);
  EXPECT_EQ(loads("out[t] = sum;"), 1U);
  EXPECT_EQ(loads("if (t >= 32 * j + 32) break;"), 1U);
}

TEST(Ptx, AMisalignedMemberIsReadInAlignedWords) {
  const std::string body =
      "struct Block { ushort tag, values[8]; }; uint sum = 0;"
      "for (ushort each : ((const device Block*)in)[i].values) sum = sum * 31 + each; out[i] = sum;";
  EXPECT_EQ(count(body, "ld.global"), 3U);
  // The covering words may not hold what follows.
  EXPECT_EQ(count(body + "out[i + 1] = ((const device Block*)in)[i].values[8];", "ld.global"), 4U);
}

// Each lane takes 16 values of the vector, and 16 weights from each of four rows.
std::string quantisedRows(const std::string& type) {
  return "const device auto* x = (const device " + type + R"(*)in + t % 32 / 2 * 32 + t % 2 * 8;
    const device ushort* weights = (const device ushort*)in + i / 32 * 65536 + t % 32 * 4;
    const int end = n[0];
    float sums[4] = {};
    for (int step = 0; step < end; ++step, x += 512, weights += 128)
      for (int row = 0; row < 4; ++row) {
        float sum = 0;
        for (int j = 0; j < 16; ++j) sum += x[j % 8 + j / 8 * 16] * float(weights[16384 * row + j / 4] & 15 << j % 4 * 4);
        sums[row] += sum;
      }
    ((device float4*)out)[i] = float4(sums[0], sums[1], sums[2], sums[3]);)";
}

TEST(Ptx, FourRowsArePrefetchedByOneInstruction) { EXPECT_EQ(count(quantisedRows("half"), "prefetch"), 2U); }

TEST(Ptx, SmallIntegersTimesHalvesNeedNoConversion) { EXPECT_EQ(count(quantisedRows("half"), "cvt.rn.f32.[us]"), 0U); }

TEST(Ptx, ProductsOfSmallIntegersAreFusedWithTheirSums) { EXPECT_GE(count(quantisedRows("half"), "fma.rn.f32"), 60U); }

TEST(Ptx, ASmallIntegerMayComeFromTheLastIteration) {
  std::string body = "uint carried = 0;" + quantisedRows("float");
  const std::string start = "float sum = 0;";
  body.replace(body.find(start), start.size(),
               "float sum = row ? 0 : x[40] * float(carried); if (row == 2) carried = weights[9] & 255;");
  EXPECT_GT(count(body, "0f73000000"), 0U) << "no factor is scaled by 2^103";
}

TEST(Ptx, LanesThatWouldMeetInFewBanksExchangeTheirLoads) {
  EXPECT_EQ(count(quantisedRows("float"), "selp.f32"), 16U);
  EXPECT_EQ(count(quantisedRows("half"), "selp.f32"), 0U);
}

TEST(Ptx, AKnownStrideNeedsNoTestOfAlignment) {
  const std::string load = "((device float4*)out)[i] = *(const device float4*)((const device char*)in + i * n[0]);";
  ir::Variant variant = usualVariant();
  EXPECT_GT(count(load, "ld.global.nc.b8", variant), 0U);
  variant.strideZeros[0] = 4;
  EXPECT_EQ(count(load, "ld.global.nc.b8", variant), 0U);
}

TEST(Ptx, ChosenScalarsInARowAreOneStore) {
  EXPECT_EQ(count("threadgroup float tile[512]; for (int at = t; at < 128; at += 128) for (int j = 0; j < 4; ++j) "
                  "tile[4 * at + j] = j < n[0] ? float(i + j) : 0; threadgroup_barrier(mem_flags::mem_threadgroup); "
                  "out[i] = tile[n[i]];",
                  "st.shared"),
            1U);
}

TEST(Ptx, AStoreThatIsChangedInPlaceIsNotReadBack) {
  EXPECT_EQ(count("uint at = n[i]; out[at] = in[i]; out[at] = -out[at];", "ld.global.b32"), 0U);
  EXPECT_EQ(count("uint at = n[i]; out[at] = in[i]; out[i + 999] = out[at];", "ld.global.b32"), 1U);
}

TEST(Ptx, OnlyASmallGridOverlapsTheOneBeforeIt) {
  EXPECT_GT(count("out[i] = in[i];", "griddepcontrol.wait"), 0U);
  EXPECT_EQ(count("out[i] = in[i];", "griddepcontrol", largeGridVariant()), 0U);
}

TEST(Ptx, IntegerSumsUseTheReductionInstruction) { EXPECT_EQ(count("out[i] = simd_sum(n[i]);", "redux.sync.add"), 1U); }

TEST(Ptx, ASmallKernelOnALargeGridIsFolded) {
  const std::string body = "threadgroup float tile[128]; tile[t] = in[i]; "
                           "threadgroup_barrier(mem_flags::mem_threadgroup); out[i] = tile[127 - t];";
  const cuda::Ptx folded = ptxOf(kernel(body), largeGridVariant());
  EXPECT_GT(folded.folding.warpsPerBlock, 0U);
  EXPECT_EQ(countMatches(folded.text, "barrier"), 0U);
  EXPECT_EQ(count(body, "barrier"), 1U);
}

TEST(Ptx, AtomicsOfALargeGridGatherInARegister) {
  const cuda::Ptx ptx =
      ptxOf(kernel("if (t == 0) atomic_fetch_add_explicit((device atomic_uint*)out, n[i], memory_order_relaxed);"),
            largeGridVariant());
  EXPECT_GT(ptx.folding.groupsInARow, 8U);
}

TEST(Ptx, WhatTheDriverGetsWrongIsAvoided) {
  EXPECT_EQ(count("((device uchar*)out)[i] = as_type<uint>(in[i] * 3);",
                  "and.b32 low0, %r[0-9]+, 255; st.global.b8 .*, low0;"),
            1U);
  EXPECT_EQ(count("short s = ((const device short*)in)[i]; out[i] = short(-s) * abs(s);", "(neg|abs).s16"), 0U);
  EXPECT_EQ(count("if (i % 3) out[i] = simd_sum(in[i]);", "implicit-def"), 0U);
}

TEST(Ptx, TheArraysOfASmallNetworkStayInRegisters) {
  EXPECT_EQ(count(R"metal(float x[32], y[32];
    for (int j = 0; j < 32; ++j) x[j] = in[i] * j;
    _Pragma("unroll") for (int row = 0; row < 32; ++row) {
      float sum = 0;
      _Pragma("unroll") for (int j = 0; j < 32; ++j) sum += x[j] * in[32 * row + j];
      y[row] = max(sum, 0.f);
    }
    _Pragma("unroll") for (int row = 0; row < 32; ++row) {
      float sum = 0;
      _Pragma("unroll") for (int j = 0; j < 32; ++j) sum += y[j] * in[1024 + 32 * row + j];
      x[row] = max(sum, 0.f);
    }
    for (int j = 0; j < 32; ++j) out[32 * i + j] = x[j];)metal",
                  "(ld|st).local"),
            0U);
}

TEST(Ptx, ATrapLeavesTheContextAlive) {
  EXPECT_EQ(count("if (in[i] < 0) __builtin_trap();", "trap;"), 0U);
  EXPECT_EQ(count("if (in[i] < 0) __builtin_trap();", "st.volatile.global"), 1U);
}

} // namespace
} // namespace metalloid::test
