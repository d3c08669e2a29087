// The operations of kernel IR beyond LLVM's own. Stored libraries hold these names and numbers, so they never change.
//
// Kernel IR is LLVM IR in the data layout below, with no intrinsic of any target and no variable of unknown size. Its
// blocks are in source order, and source_loops.hpp says where its loops end. A bool in memory or in a call is a byte.
// A kernel's entry returns void and takes one pointer for each ir::Argument. Threadgroup variables are globals in
// their address space. Atomics are LLVM's instructions, and LLVM's fence is one for all memory and all threads.
// `llvm.trap` and `llvm.debugtrap` fail the command buffer. verify.hpp checks these rules.
#pragma once

#include <cstdint>
#include <string_view>

namespace metalloid::ir {

constexpr std::string_view dataLayout = "e-p6:32:32-i64:64-i128:128-i256:256-v16:16-v32:32-n16:32:64";
// A module without this flag is as Clang emitted it: see upgrade/upgrade.hpp.
constexpr std::string_view kernelIrFlag = "metalloid.kernel_ir";

constexpr unsigned simdWidth = 32;
constexpr unsigned maxThreadsPerThreadgroup = 1024;
constexpr unsigned maxSimdgroups = maxThreadsPerThreadgroup / simdWidth;
constexpr unsigned maxThreadgroupMemory = 32768;

enum AddressSpace : unsigned { ThreadSpace = 0, DeviceSpace = 1, ThreadgroupSpace = 3, ConstantSpace = 4 };

enum class Builtin : uint32_t {
  ThreadPositionInGrid = 0,
  ThreadsPerGrid = 1,
  ThreadPositionInThreadgroup = 2,
  ThreadsPerThreadgroup = 3,
  DispatchThreadsPerThreadgroup = 4,
  ThreadgroupPositionInGrid = 5,
  ThreadgroupsPerGrid = 6,
  GridOrigin = 7,
  GridSize = 8,
  // Those below have no axis.
  ThreadIndexInThreadgroup = 9,
  ThreadIndexInSimdgroup = 10,
  ThreadsPerSimdgroup = 11,
  SimdgroupIndexInThreadgroup = 12,
  SimdgroupsPerThreadgroup = 13,
  DispatchSimdgroupsPerThreadgroup = 14,
  ThreadIndexInQuadgroup = 15,
  QuadgroupIndexInThreadgroup = 16,
  QuadgroupsPerThreadgroup = 17,
  DispatchQuadgroupsPerThreadgroup = 18,
};

// On floats, Min and Max skip NaNs, and the rest of those after them do not apply.
enum class Reduction : uint32_t {
  Sum = 0,
  Product = 1,
  Min = 2,
  Max = 3,
  UMin = 4,
  UMax = 5,
  And = 6,
  Or = 7,
  Xor = 8
};

enum class ThreadScope : uint32_t { Thread = 0, Threadgroup = 1, Device = 2, Simdgroup = 4 };

enum class TrapCause : uint32_t { None = 0, Builtin = 1, Recursion = 2 };

// The narrowest type that holds both factors of a matrix product exactly. Only a product of fragments has TensorFloat,
// which says that its factors may be rounded to 11 significant bits.
enum class MatrixInput : uint32_t { Float = 0, Half = 1, BFloat = 2, TensorFloat = 3 };

// Where a matrix product's operands start.
enum MatrixOperand : unsigned { LeftFactor = 0, RightFactor = 2, Addend = 4, FactorType = 6 };

// A lane holds two elements of an 8x8 matrix: in this row, at this column and the next.
constexpr unsigned matrixRow(unsigned lane) { return (lane >> 2 & 4) | (lane >> 1 & 3); }
constexpr unsigned matrixColumn(unsigned lane) { return (lane >> 1 & 4) | (lane << 1 & 2); }
constexpr unsigned matrixLane(unsigned row, unsigned column) {
  return (row & 4) << 2 | (row & 3) << 1 | (column & 4) << 1 | (column & 2) >> 1;
}

// A fragment is a 16x16 matrix. A lane holds four neighbours in the row matrixRow(lane), from twice its matrixColumn,
// and then the four that lie 8 rows further down.
constexpr unsigned fragmentElements = 8;
enum FragmentOperand : unsigned {
  LeftFragment,
  RightFragment,
  AddedFragment,
  FragmentType,
  TransposesLeft,
  TransposesRight
};

// The values are those of MTL::TextureType.
enum class TextureShape : uint32_t {
  Line = 0,
  LineArray = 1,
  Plane = 2,
  PlaneArray = 3,
  Cube = 5,
  CubeArray = 6,
  Volume = 7,
  Buffer = 9
};

// As what a kernel takes the components of a colour. They pass as 32 bits each.
enum class ColorType : uint32_t { Float = 0, Half = 1, Int = 2, Uint = 3 };

enum class TextureQuery : uint32_t { Width = 0, Height = 1, Depth = 2, Slices = 3, Levels = 4 };

enum class TexelUpdate : uint32_t {
  Load = 0,
  Store = 1,
  Exchange = 2,
  CompareExchange = 3,
  Add = 4,
  Subtract = 5,
  And = 6,
  Or = 7,
  Xor = 8,
  Min = 9,
  Max = 10,
  Min64 = 11, // these two take the expected value as the upper half of theirs, and give nothing
  Max64 = 12
};

// What a sample gives. Gather + n gives the component n of each of the four texels that a linear filter would weigh.
enum class SampleResult : uint32_t { Color = 0, Comparison = 1, GatheredComparisons = 2, Gather = 4 };

// The operands of the texture operations. A texture is a `ptr addrspace(4)`.
enum TextureOperand : unsigned { TextureHandle, ShapeOfTexture, TypeOfColor };
enum TexelOperand : unsigned { TexelPosition = 3, TexelLevel, TexelValue, TexelExpected, TexelOperation };
enum SampleOperand : unsigned {
  SamplerWord = 3,
  SamplePosition,
  SampleSlice,
  SampleOffset,
  SampleLevel,
  SampleStepX,
  SampleStepY,
  SampleReference,
  SampleGives
};

// Operands in capitals are constant once everything is inlined. WIDTH is 32, or 4 for a quad.
namespace intrinsic {

// Every name that starts with this is reserved.
constexpr std::string_view prefix = "__metalloid_";

// i32 (i32 BUILTIN, i32 AXIS)
constexpr std::string_view builtin = "__metalloid_builtin";
// void (i32 mem_flags)
constexpr std::string_view threadgroupBarrier = "__metalloid_threadgroup_barrier";
constexpr std::string_view simdgroupBarrier = "__metalloid_simdgroup_barrier";
// void (i32 mem_flags, i32 ThreadScope): a sequentially consistent fence.
constexpr std::string_view fence = "__metalloid_fence";
// i32 (i1 vote): a bit for each active lane that votes true.
constexpr std::string_view ballot = "__metalloid_ballot";
// i32 (i32 value, i32 lane): the value in lane `lane % 32`, or 0 if that lane is inactive.
constexpr std::string_view shuffle = "__metalloid_shuffle";
// T (T value, i32 REDUCTION, i32 WIDTH): over the active lanes of each run of WIDTH.
constexpr std::string_view reduceInt = "__metalloid_reduce_i32";
constexpr std::string_view reduceFloat = "__metalloid_reduce_f32";
// T (T value, i32 REDUCTION, i32 WIDTH): the same over this lane and those below it. Shuffles cannot give the
// exclusive form under divergence, so it has its own pair.
constexpr std::string_view inclusiveScanInt = "__metalloid_inclusive_scan_i32";
constexpr std::string_view inclusiveScanFloat = "__metalloid_inclusive_scan_f32";
constexpr std::string_view exclusiveScanInt = "__metalloid_exclusive_scan_i32";
constexpr std::string_view exclusiveScanFloat = "__metalloid_exclusive_scan_f32";
// <2 x float> (float a0, a1, b0, b1, c0, c1, i32 MATRIX_INPUT): this lane's two elements of the 8x8 a * b + c.
constexpr std::string_view matrixMultiply = "__metalloid_matrix_multiply";
// <8 x float> (<8 x float> a, b, c, i32 MATRIX_INPUT, i32 TRANSPOSES_A, i32 TRANSPOSES_B): this lane's elements of the
// fragment a * b + c.
constexpr std::string_view fragmentMultiply = "__metalloid_fragment_multiply";
// ptr addrspace(1) (): the command buffer's log.
constexpr std::string_view logBuffer = "__metalloid_log_buffer";

// i32 (texture, i32 SHAPE, i32 TEXTURE_QUERY, i32 level)
constexpr std::string_view textureQuery = "__metalloid_texture_query";
// <4 x i32> (texture, i32 SHAPE, i32 COLOR_TYPE, <4 x i32> position, i32 level). A position is x, y, z and the slice,
// which for a cube is 6 * cube + face. Outside the texture, a read gives zeros and a write does nothing.
constexpr std::string_view textureRead = "__metalloid_texture_read";
// void (the same, <4 x i32> color)
constexpr std::string_view textureWrite = "__metalloid_texture_write";
// i32 (the same, i32 value, i32 expected, i32 TEXEL_UPDATE): what the texel held.
constexpr std::string_view textureAtomic = "__metalloid_texture_atomic";
// <4 x i32> (texture, i32 SHAPE, i32 COLOR_TYPE, i64 sampler, <4 x float> position, i32 slice, <4 x i32> offset,
// float level, <4 x float> stepX, stepY, float reference, i32 SAMPLE_RESULT). A cube's position is a direction, and its
// slice the cube. The steps are the gradients. If they are constant zeros, `level` is the level, and otherwise the
// least.
constexpr std::string_view textureSample = "__metalloid_texture_sample";

// Pure functions of scalars, such as float __metalloid_math_cos(float). ir::linkMath defines them all.
constexpr std::string_view mathPrefix = "__metalloid_math_";
// Those that an engine may replace with its hardware's approximation: float (float), for exp2, log2, sin, cos, sqrt
// and rsqrt. The angle of fast sin and cos is already reduced to [-pi, pi].
constexpr std::string_view fastMathPrefix = "__metalloid_math_fast_";

} // namespace intrinsic

} // namespace metalloid::ir
