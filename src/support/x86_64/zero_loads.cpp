// A gather's lane that faulted is filled in by hand. Any other load runs for a single step with its base register
// pointed at a stand-in.
#include "support/zero_loads.hpp"

#include "support/sizes.hpp"

#include <cpuid.h>

#include <algorithm>
#include <array>
#include <bit>
#include <csignal>
#include <cstring>
#include <optional>
#include <utility>

namespace metalloid {
namespace {

constexpr greg_t trapFlag = 0x100;
constexpr greg_t faultWasWrite = 2, faultWasFetch = 16;

// In the order in which instructions number them.
constexpr std::array registers{REG_RAX, REG_RCX, REG_RDX, REG_RBX, REG_RSP, REG_RBP, REG_RSI, REG_RDI,
                               REG_R8,  REG_R9,  REG_R10, REG_R11, REG_R12, REG_R13, REG_R14, REG_R15};

struct Instruction {
  enum class Encoding { Legacy, Vex, Evex } encoding = Encoding::Legacy;
  unsigned map = 0; // 1 for the opcodes after 0F, 2 for 0F 38, and 3 for 0F 3A
  uint8_t opcode = 0;
  bool isWide = false;
  unsigned mask = 0;                   // the register that holds a gather's
  unsigned destination = 0, index = 0; // a gather's vector registers
  unsigned scale = 1;
  int32_t displacement = 0;
  std::optional<unsigned> base;

  unsigned laneSize() const { return isWide ? 8 : 4; }
  bool hasWideIndices() const { return (opcode & 1) != 0; }
  bool isGather() const { return encoding != Encoding::Legacy && map == 2 && (opcode & 0xFC) == 0x90; }
  // These have no ModRM byte.
  bool isStringOperation() const { return map == 0 && (opcode & 0xF0) == 0xA0; }
};

Instruction decode(const uint8_t* code) {
  using enum Instruction::Encoding;
  Instruction instruction;
  bool hasHighBase = false;
  while (*code == 0x66 || *code == 0xF2 || *code == 0xF3 || *code == 0x2E) ++code;
  if (*code == 0xC5) {
    instruction = {.encoding = Vex, .map = 1};
    code += 2;
  } else if (*code == 0xC4 || *code == 0x62) {
    const bool isEvex = *code == 0x62;
    instruction = {.encoding = isEvex ? Evex : Vex,
                   .map = code[1] & 7U,
                   .isWide = (code[2] & 0x80) != 0,
                   .mask = isEvex ? code[3] & 7U : ~code[2] >> 3 & 15U};
    hasHighBase = (code[1] & 0x20) == 0;
    instruction.destination = (code[1] & 0x80 ? 0 : 8) + (isEvex && !(code[1] & 0x10) ? 16 : 0);
    instruction.index = (code[1] & 0x40 ? 0 : 8) + (isEvex && !(code[3] & 0x08) ? 16 : 0);
    code += isEvex ? 4 : 3;
  } else {
    if ((*code & 0xF0) == 0x40) hasHighBase = (*code++ & 1) != 0;
    if (*code == 0x0F) instruction.map = code[1] == 0x38 ? 2 : code[1] == 0x3A ? 3 : 1;
    code += std::min(instruction.map, 2U);
  }
  instruction.opcode = code[0];
  constexpr unsigned indexFollows = 4, noBase = 5;
  const unsigned mode = code[1] >> 6, base = (code[1] & 7) == indexFollows ? code[2] & 7 : code[1] & 7;
  if (mode != 0 || base != noBase) instruction.base = base + (hasHighBase ? 8 : 0);
  if (!instruction.isGather()) return instruction;
  instruction.destination += code[1] >> 3 & 7;
  instruction.index += code[2] >> 3 & 7;
  instruction.scale = 1U << (code[2] >> 6);
  if (mode == 1)
    instruction.displacement = int8_t(code[3]) * int32_t(instruction.encoding == Evex ? instruction.laneSize() : 1);
  else if (mode == 2 || !instruction.base)
    std::memcpy(&instruction.displacement, code + 3, sizeof instruction.displacement);
  return instruction;
}

// The groups of registers that XSAVE stores.
enum class Component : uint8_t { SecondQuarters = 2, Masks = 5, UpperHalves = 6, HighRegisters = 7 };

template <Component Which> uint8_t* saved(ucontext_t& context) {
  static const auto layout = [] {
    unsigned bytes = 0, place = 0, unused = 0;
    __cpuid_count(0xD, unsigned(Which), bytes, place, unused, unused);
    return std::pair(bytes, place);
  }();
  const auto [size, offset] = layout;
  auto* area = reinterpret_cast<uint8_t*>(context.uc_mcontext.fpregs);
  // A group that is all zeros may be neither stored nor loaded again.
  constexpr unsigned header = 512, bit = 1U << unsigned(Which);
  if (!(area[header] & bit)) std::memset(area + offset, 0, size);
  area[header] |= bit;
  return area + offset;
}

uint8_t* byteOfVector(ucontext_t& context, unsigned vector, unsigned byte) {
  if (vector >= 16) return saved<Component::HighRegisters>(context) + 64 * (vector - 16) + byte;
  if (byte >= 32) return saved<Component::UpperHalves>(context) + 32 * vector + byte - 32;
  if (byte >= 16) return saved<Component::SecondQuarters>(context) + 16 * vector + byte - 16;
  return reinterpret_cast<uint8_t*>(&context.uc_mcontext.fpregs->_xmm[vector]) + byte;
}

// A gather has finished the lanes before the one that faulted, and taken them out of its mask.
std::optional<unsigned> takeFirstLane(const Instruction& gather, ucontext_t& context) {
  if (gather.encoding == Instruction::Encoding::Evex) {
    uint64_t& mask = reinterpret_cast<uint64_t*>(saved<Component::Masks>(context))[gather.mask];
    if (mask == 0) return std::nullopt;
    return std::countr_zero(std::exchange(mask, mask & (mask - 1)));
  }
  const unsigned size = gather.laneSize();
  for (unsigned lane = 0; lane < 32 / size; ++lane)
    if (uint8_t* mask = byteOfVector(context, gather.mask, lane * size); mask[size - 1] & 0x80) {
      std::memset(mask, 0, size);
      return lane;
    }
  return std::nullopt;
}

uint64_t addressOfLane(const Instruction& gather, unsigned lane, ucontext_t& context) {
  const auto indexAs = [&](auto index) -> int64_t {
    std::memcpy(&index, byteOfVector(context, gather.index, lane * sizeof index), sizeof index);
    return index;
  };
  const uint64_t index = gather.hasWideIndices() ? indexAs(int64_t()) : indexAs(int32_t());
  const uint64_t base = gather.base ? context.uc_mcontext.gregs[registers[*gather.base]] : 0;
  return base + index * gather.scale + gather.displacement;
}

bool finishLane(const Instruction& gather, ucontext_t& context, uint64_t address, uint64_t readableEnd) {
  const std::optional<unsigned> lane = takeFirstLane(gather, context);
  if (!lane) return false;
  const uint64_t first = addressOfLane(gather, *lane, context);
  if (address - first >= gather.laneSize()) return false;
  uint8_t* value = byteOfVector(context, gather.destination, *lane * gather.laneSize());
  std::memset(value, 0, gather.laneSize());
  copyReadable(value, first, readableEnd, context);
  return true;
}

} // namespace

bool ZeroLoads::resume(ucontext_t& context, uint64_t address, uint64_t readableEnd) {
  greg_t* state = context.uc_mcontext.gregs;
  if (isStepping() || (state[REG_ERR] & (faultWasWrite | faultWasFetch)) != 0) return false;
  const Instruction instruction = decode(reinterpret_cast<const uint8_t*>(state[REG_RIP]));
  if (instruction.isGather()) return finishLane(instruction, context, address, readableEnd);
  if (instruction.isStringOperation() || !instruction.base || registers[*instruction.base] == REG_RSP) return false;

  // The load lies within its own width of the fault, on either side.
  const uint64_t first = roundDown(address, widestLoad) - widestLoad;
  std::ranges::fill(standIn_, std::byte());
  copyReadable(standIn_, first, readableEnd, context);
  base_ = registers[*instruction.base];
  original_ = state[base_];
  shifted_ = state[base_] = greg_t(uint64_t(original_) + reinterpret_cast<uint64_t>(standIn_) - first);
  state[REG_EFL] |= trapFlag;
  sigdelset(&context.uc_sigmask, SIGTRAP);
  return true;
}

void ZeroLoads::finishStep(ucontext_t& context) {
  greg_t* state = context.uc_mcontext.gregs;
  // Otherwise the register was also the load's destination.
  if (state[base_] == shifted_) state[base_] = original_;
  state[REG_EFL] &= ~trapFlag;
  base_ = -1;
}

} // namespace metalloid
