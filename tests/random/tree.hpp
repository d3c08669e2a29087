// A kernel and its launch as a tree, which is both printed as MSL and interpreted.
#pragma once

#include <array>
#include <cstdint>
#include <string>
#include <utility>
#include <vector>

namespace metalloid::test::random {

enum class Type { Bool, Char, UChar, Short, UShort, Int, UInt, Long, ULong, UInt4 };

struct TypeFacts {
  const char* name;
  unsigned bytes;
  bool isSigned;
};

inline const TypeFacts& facts(Type type) {
  static constexpr std::array<TypeFacts, 10> all{{{"bool", 1, false},
                                                  {"char", 1, true},
                                                  {"uchar", 1, false},
                                                  {"short", 2, true},
                                                  {"ushort", 2, false},
                                                  {"int", 4, true},
                                                  {"uint", 4, false},
                                                  {"long", 8, true},
                                                  {"ulong", 8, false},
                                                  {"uint4", 16, false}}};
  return all[size_t(type)];
}

// Operands have the expression's type, except where noted. Arithmetic is on types of 32 bits or more.
enum class Op {
  Constant, // `id` is the value
  Variable, // `id` names it
  Load,     // `id` names the array; the operand is the index
  Call,     // `id` names the helper
  Cast,
  Vector,    // four uints
  Component, // `id` picks one of a vector's
  Not,
  LogicalAnd,
  LogicalOr,
  Choose,
  Add,
  Subtract,
  Multiply,
  Divide,
  Remainder,
  And,
  Or,
  Xor,
  ShiftLeft,
  ShiftRight,
  Min,
  Max,
  FloatProduct, // of two small uints, so exact
  Less,
  LessEqual,
  Equal,
  NotEqual,
  SimdSum, // this and all that follow work across lanes
  SimdMin,
  SimdMax,
  SimdXor,
  SimdInclusiveSum,
  SimdExclusiveSum,
  SimdBallot,
  SimdAny,
  SimdAll,
  SimdIsFirst,
  SimdBroadcastFirst,
  SimdShuffle, // the second operand of each shuffle is a ushort
  SimdShuffleXor,
  SimdShuffleUp,
  SimdShuffleDown,
};

struct Expr {
  Op op = Op::Constant;
  Type type = Type::UInt;
  uint64_t id = 0;
  std::vector<Expr> operands;
};

enum class Kind {
  Assign, // variable `target` = values[0]
  Store,  // array `target` at values[0] = values[1]
  Atomic, // likewise through `op`; the old value goes to the variable values[2], if there is one
  If,     // values[0], body, otherwise
  For,    // values[0] is the condition, and `otherwise` the step
  While,  // with no condition, while (true)
  DoWhile,
  Switch, // the body holds cases
  Case,   // the values are its labels; with none it is the default
  Break,
  Continue,
  Return,
  Barrier, // `target` picks the flags
  SimdBarrier,
};

struct Statement;
using Block = std::vector<Statement>;

struct Statement {
  Kind kind = Kind::Break;
  size_t target = 0;
  std::vector<Expr> values;
  Block body;
  Block otherwise;
  Op op = Op::Add;
};

enum class Space { Input, Constant, Device, Threadgroup, Thread };

struct Array {
  std::string name;
  Space space = Space::Device;
  Type type = Type::UInt;
  uint32_t length = 0;
  bool atomic = false;
  size_t storage = 0; // the array whose memory this one uses: itself, or an earlier one bound to the same buffer

  bool isBuffer() const { return space != Space::Threadgroup && space != Space::Thread; }
  size_t bytes() const { return size_t(length) * facts(type).bytes; }
};

// The first variables of every kernel. Those from `Index` on are passed to each helper, and those from `Linear` on are
// computed by the kernel's first statements.
enum Builtin : uint8_t {
  PositionX = 0,
  LocalX = 3,
  GroupX = 6,
  SizeX = 9,
  Index = 12,
  Lane,
  Simd,
  Parameter,
  Linear,
  Group,
  Count,
  BuiltinCount
};

struct Variable {
  std::string name;
  Type type = Type::UInt;
};

// A helper takes two uints, which are its first locals, and returns a uint. Locals start as 0.
struct Function {
  std::vector<size_t> locals;
  Block body;
};

using Extent = std::array<uint32_t, 3>;

inline uint32_t volume(const Extent& extent) { return extent[0] * extent[1] * extent[2]; }

struct Launch {
  Extent threads{1, 1, 1};
  Extent groupSize{1, 1, 1};
  uint32_t parameter = 0; // passed with setBytes

  Extent groups() const {
    Extent count{};
    for (size_t axis = 0; axis < 3; ++axis) count[axis] = (threads[axis] + groupSize[axis] - 1) / groupSize[axis];
    return count;
  }
};

// Array n is bound to buffer n + 1, and the parameter to buffer 0.
struct Kernel {
  uint64_t seed = 0;
  Launch launch;
  std::vector<Variable> variables;
  std::vector<Array> arrays;
  std::vector<Function> helpers;
  Function main;

  std::string name() const { return "k" + std::to_string(seed); }
};

// The bytes of each array that is a buffer with storage of its own; the others are empty.
using Buffers = std::vector<std::vector<unsigned char>>;

} // namespace metalloid::test::random
