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

// Pure functions of scalars, such as float __metalloid_math_cos(float). ir::linkMath defines them all.
constexpr std::string_view mathPrefix = "__metalloid_math_";
// Those that an engine may replace with its hardware's approximation: float (float), for exp2, log2, sin, cos, sqrt
// and rsqrt. The angle of fast sin and cos is already reduced to [-pi, pi].
constexpr std::string_view fastMathPrefix = "__metalloid_math_fast_";

} // namespace intrinsic

} // namespace metalloid::ir
