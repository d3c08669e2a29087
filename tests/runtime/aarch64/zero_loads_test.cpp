// Each form of load, finished by hand across the end of a page, does what the processor does if zeros follow.
#include "support/fault_guard.hpp"

#include <gtest/gtest.h>
#include <sys/mman.h>
#include <unistd.h>

#include <array>
#include <numeric>

namespace metalloid::test {
namespace {

// v30, v31, v0, v1, and then x9, x10 and the base x11.
using Registers = std::array<uint64_t, 11>;

struct Form {
  const char* text;
  void (*run)(Registers& registers);
};

// The index is x12, whose lower half alone is -2, or x13, which is 3.
#define FORM(text)                                                                                                     \
  Form {                                                                                                               \
    text, [](Registers& registers) {                                                                                   \
      asm volatile(                                                                                                    \
          "ld1 {v30.2d, v31.2d, v0.2d, v1.2d}, [%0]\nldp x9, x10, [%0, 64]\nldr x11, [%0, 80]\n"                       \
          "mov w12, -2\nmov x13, 3\n" text "\n"                                                                        \
          "st1 {v30.2d, v31.2d, v0.2d, v1.2d}, [%0]\nstp x9, x10, [%0, 64]\nstr x11, [%0, 80]" ::"r"(registers.data()) \
          : "memory", "v30", "v31", "v0", "v1", "x9", "x10", "x11", "x12", "x13");                                     \
    }                                                                                                                  \
  }

const Form loads[] = {
    FORM("ldrb w9, [x11, 5]"),
    FORM("ldrh w9, [x11, 6]"),
    FORM("ldr w9, [x11, 8]"),
    FORM("ldr x11, [x11, 16]"),
    FORM("ldrsb w9, [x11]"),
    FORM("ldrsh w9, [x11]"),
    FORM("ldrsh x9, [x11]"),
    FORM("ldrsw x9, [x11, 4]"),
    FORM("ldur x9, [x11, -3]"),
    FORM("ldr x9, [x11, -5]!"),
    FORM("ldr x9, [x11], 9"),
    FORM("ldr xzr, [x11]"),
    FORM("ldr x9, [x11, x13]"),
    FORM("ldr x9, [x11, x13, lsl 3]"),
    FORM("ldr w9, [x11, w12, sxtw 2]"),
    FORM("ldrh w9, [x11, w13, uxtw]"),
    FORM("ldarb w9, [x11]"),
    FORM("ldr b0, [x11, 1]"),
    FORM("ldr h0, [x11, 2]"),
    FORM("ldr s0, [x11], 4"),
    FORM("ldr d0, [x11, 8]!"),
    FORM("ldr q0, [x11, 16]"),
    FORM("ldur q31, [x11, -7]"),
    FORM("ldr q0, [x11, w12, sxtw 4]"),
    FORM("ldp w10, w9, [x11, 4]"),
    FORM("ldp x11, x9, [x11]"),
    FORM("ldpsw x9, x10, [x11], -8"),
    FORM("ldp s0, s30, [x11]"),
    FORM("ldp d0, d30, [x11, -8]!"),
    FORM("ldp q1, q31, [x11], 32"),
    FORM("ldnp q0, q1, [x11, 16]"),
    FORM("ld1 {v0.4h}, [x11]"),
    FORM("ld1 {v0.4s, v1.4s}, [x11], 32"),
    FORM("ld1 {v31.8b, v0.8b, v1.8b}, [x11], x13"),
    FORM("ld1 {v30.2d, v31.2d, v0.2d, v1.2d}, [x11]"),
    FORM("ld2 {v0.8h, v1.8h}, [x11]"),
    FORM("ld3 {v31.2s, v0.2s, v1.2s}, [x11], 24"),
    FORM("ld4 {v30.16b, v31.16b, v0.16b, v1.16b}, [x11]"),
    FORM("ld1 {v0.b}[13], [x11]"),
    FORM("ld1 {v0.h}[5], [x11], 2"),
    FORM("ld1 {v0.s}[3], [x11], x13"),
    FORM("ld1 {v0.d}[1], [x11]"),
    FORM("ld2 {v0.s, v1.s}[2], [x11]"),
    FORM("ld3 {v31.h, v0.h, v1.h}[1], [x11], 6"),
    FORM("ld4 {v30.d, v31.d, v0.d, v1.d}[0], [x11]"),
    FORM("ld1r {v0.4s}, [x11], 4"),
    FORM("ld2r {v0.4h, v1.4h}, [x11]"),
    FORM("ld4r {v30.2d, v31.2d, v0.2d, v1.2d}, [x11], 32"),
};

const Form writes[] = {
    FORM("str x9, [x11]"),        FORM("str q0, [x11, x13]"),
    FORM("stp q0, q1, [x11]"),    FORM("st2 {v0.4s, v1.4s}, [x11]"),
    FORM("st1 {v0.s}[1], [x11]"), FORM("stlr x9, [x11]"),
    FORM("ldxr x9, [x11]"),
};

struct ZeroLoads : testing::Test {
  ZeroLoads() {
    std::iota(pages, pages + page, uint8_t(0));
    catchFaults();
  }
  ~ZeroLoads() override { munmap(pages, 2 * page); }

  std::optional<Registers> run(const Form& form, uint64_t base, int protection) {
    mprotect(pages + page, page, protection);
    Registers registers;
    registers.fill(0x1122334455667788);
    registers.back() = base;
    const ReadTolerance tolerance = [&](uint64_t /*address*/) { return ++faults, end; };
    return guarded([&] { form.run(registers); }, &tolerance) ? std::nullopt : std::optional(registers);
  }

  const size_t page = getpagesize();
  uint8_t* pages =
      static_cast<uint8_t*>(mmap(nullptr, 2 * page, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0));
  const uint64_t end = reinterpret_cast<uint64_t>(pages + page);
  unsigned faults = 0;
};

TEST_F(ZeroLoads, MatchTheProcessor) {
  for (const Form& form : loads) {
    faults = 0;
    for (uint64_t base = end - 64; base <= end + 32; ++base)
      ASSERT_EQ(run(form, base, PROT_NONE), run(form, base, PROT_READ)) << form.text << " at " << int64_t(base - end);
    EXPECT_GT(faults, 0U) << form.text;
  }
}

TEST_F(ZeroLoads, LeaveWritesToFault) {
  for (const Form& form : writes) EXPECT_EQ(run(form, end, PROT_NONE), std::nullopt) << form.text;
}

} // namespace
} // namespace metalloid::test
