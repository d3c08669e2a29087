// A program cannot step its own code, so the load is decoded and carried out by hand.
#include "support/zero_loads.hpp"

#include <algorithm>
#include <array>
#include <optional>

namespace metalloid {
namespace {

// As a base it is the stack pointer, and as anything else it reads as zero.
constexpr unsigned register31 = 31;
constexpr unsigned vectorBytes = 16, vectorCount = 32, mostDestinations = 4;

class Instruction {
public:
  explicit Instruction(const mcontext_t& state) : state_(state), word_(*reinterpret_cast<const uint32_t*>(state.pc)) {}

  bool matches(uint32_t mask, uint32_t value) const { return (word_ & mask) == value; }
  unsigned bits(unsigned lowest, unsigned count = 1) const { return word_ >> lowest & ((1U << count) - 1); }
  int64_t signedBits(unsigned lowest, unsigned count) const {
    return int32_t(word_ << (32 - lowest - count)) >> (32 - count);
  }

  unsigned destination() const { return bits(0, 5); }
  unsigned base() const { return bits(5, 5); }
  bool isVector() const { return bits(26); }
  bool hasIndex() const { return bits(16, 5) != register31; }
  uint64_t index() const { return hasIndex() ? state_.regs[bits(16, 5)] : 0; }

private:
  const mcontext_t& state_;
  uint32_t word_;
};

// Memory holds structures of `interleaved` elements, each of which goes to another register.
struct Load {
  int64_t offset = 0, increment = 0; // from the base to the address, and to the base's next value
  unsigned elementSize = 0;
  unsigned registers = 1, interleaved = 1;
  unsigned lanes = 1;               // of each register that get elements
  std::optional<unsigned> onlyLane; // The others then keep their values.
  bool replicates = false;          // All lanes get the same element.
  unsigned signedWidth = 0;         // of an integer register that an element's sign is extended through
  std::optional<unsigned> secondOfPair;

  unsigned size() const { return registers * (replicates ? 1 : lanes) * elementSize; }
};

// LDR, LDUR and their narrow and signed kinds.
std::optional<Load> decodeRegister(const Instruction& instruction) {
  const unsigned operation = instruction.bits(22, 2);
  const bool isVector = instruction.isVector();
  if (isVector ? operation % 2 == 0 : operation == 0) return std::nullopt;
  const unsigned shift = isVector && operation == 3 ? 4 : instruction.bits(30, 2);
  Load load{.elementSize = 1U << shift};
  if (!isVector && operation >= 2) load.signedWidth = operation == 2 ? 8 : 4;

  const unsigned mode = instruction.bits(10, 2);
  if (instruction.bits(24)) {
    load.offset = int64_t(instruction.bits(10, 12)) << shift;
  } else if (!instruction.bits(21)) {
    constexpr unsigned postIndexed = 1;
    if (mode != postIndexed) load.offset = instruction.signedBits(12, 9);
    if (mode % 2 == 1) load.increment = instruction.signedBits(12, 9);
  } else if (constexpr unsigned indexed = 2; mode == indexed) {
    const uint64_t index = instruction.index();
    const int64_t narrow = instruction.bits(15) ? int64_t(int32_t(index)) : int64_t(uint32_t(index));
    load.offset = (instruction.bits(13) ? int64_t(index) : narrow) << (instruction.bits(12) ? shift : 0);
  } else {
    return std::nullopt; // an atomic update
  }
  return load;
}

// LDP, LDPSW and LDNP.
Load decodePair(const Instruction& instruction) {
  const unsigned kind = instruction.bits(30, 2), mode = instruction.bits(23, 2);
  Load load{.elementSize = 4U << (instruction.isVector() ? kind : kind / 2),
            .registers = 2,
            .signedWidth = !instruction.isVector() && kind == 1 ? 8U : 0U,
            .secondOfPair = instruction.bits(10, 5)};
  constexpr unsigned postIndexed = 1;
  const int64_t distance = instruction.signedBits(15, 7) * load.elementSize;
  if (mode != postIndexed) load.offset = distance;
  if (mode % 2 == 1) load.increment = distance;
  return load;
}

// LD1 to LD4, of whole registers, of one lane, or replicated.
Load decodeStructures(const Instruction& instruction) {
  const unsigned registerSize = instruction.bits(30) ? vectorBytes : vectorBytes / 2;
  Load load{.elementSize = 1U << instruction.bits(10, 2)};
  load.lanes = registerSize / load.elementSize;
  if (!instruction.bits(24)) {
    constexpr unsigned registersByOpcode[16] = {4, 0, 4, 0, 3, 0, 3, 1, 2, 0, 2};
    load.registers = registersByOpcode[instruction.bits(12, 4)];
    if (!instruction.bits(13)) load.interleaved = load.registers;
  } else {
    load.registers = load.interleaved = 2 * instruction.bits(13) + instruction.bits(21) + 1;
    const unsigned scale = instruction.bits(14, 2);
    load.replicates = scale == 3;
    if (!load.replicates) {
      const unsigned shift = scale == 2 ? 2 + instruction.bits(10) : scale;
      load.elementSize = 1U << shift;
      load.lanes = 1;
      load.onlyLane = (instruction.bits(30) << 3 | instruction.bits(10, 3)) >> shift;
    }
  }
  if (instruction.bits(23)) load.increment = instruction.hasIndex() ? int64_t(instruction.index()) : load.size();
  return load;
}

std::optional<Load> decode(const Instruction& instruction) {
  if (instruction.matches(0x3A000000, 0x38000000)) return decodeRegister(instruction);
  if (instruction.matches(0x3A400000, 0x28400000)) return decodePair(instruction);
  if (instruction.matches(0xBE400000, 0x0C400000)) return decodeStructures(instruction);
  if (instruction.matches(0x3FFFFC00, 0x08DFFC00)) return Load{.elementSize = 1U << instruction.bits(30, 2)}; // LDAR
  return std::nullopt;
}

std::byte* vectorRegister(mcontext_t& state, unsigned number) {
  auto* record = reinterpret_cast<std::byte*>(state.__reserved);
  for (_aarch64_ctx* head; (head = reinterpret_cast<_aarch64_ctx*>(record))->magic != FPSIMD_MAGIC;)
    record += head->size;
  return reinterpret_cast<std::byte*>(&reinterpret_cast<fpsimd_context*>(record)->vregs[number % vectorCount]);
}

void fillVector(const Load& load, unsigned which, const std::byte* memory, std::byte* vector) {
  if (!load.onlyLane) std::memset(vector, 0, vectorBytes);
  for (unsigned lane = 0; lane < load.lanes; ++lane) {
    const unsigned structure = load.replicates ? 0 : lane;
    const unsigned element =
        load.interleaved == load.registers ? structure * load.registers + which : which * load.lanes + structure;
    std::copy_n(memory + element * load.elementSize, load.elementSize,
                vector + load.onlyLane.value_or(lane) * load.elementSize);
  }
}

uint64_t integerAt(const Load& load, const std::byte* element) {
  uint64_t value = 0;
  std::memcpy(&value, element, load.elementSize);
  if (load.signedWidth == 0) return value;
  const unsigned spare = 64 - 8 * load.elementSize;
  value = int64_t(value << spare) >> spare;
  return load.signedWidth == sizeof value ? value : uint32_t(value);
}

} // namespace

bool ZeroLoads::resume(ucontext_t& context, uint64_t address, uint64_t readableEnd) {
  mcontext_t& state = context.uc_mcontext;
  if (state.pc == address) return false;
  const Instruction instruction(state);
  const std::optional<Load> load = decode(instruction);
  if (!load || instruction.base() == register31) return false;

  const uint64_t first = state.regs[instruction.base()] + load->offset;
  std::array<std::byte, mostDestinations * vectorBytes> memory{};
  copyReadable(memory.data(), first, std::min(readableEnd, first + load->size()), context);
  state.regs[instruction.base()] += load->increment;
  for (unsigned which = 0; which < load->registers; ++which) {
    const unsigned number = which == 1 && load->secondOfPair ? *load->secondOfPair : instruction.destination() + which;
    if (instruction.isVector())
      fillVector(*load, which, memory.data(), vectorRegister(state, number));
    else if (number != register31)
      state.regs[number] = integerAt(*load, &memory[which * load->elementSize]);
  }
  state.pc += sizeof(uint32_t);
  return true;
}

} // namespace metalloid
