#include "support/apple_gpu.hpp"

#include "support/error.hpp"

#include <llvm/ADT/StringRef.h>

namespace metalloid {
namespace {

struct Chip {
  const char* name;
  int generation, family;
};
constexpr Chip chips[] = {{"M1", 13, 7}, {"M2", 14, 8}, {"M3", 15, 9}, {"M4", 16, 9}, {"M5", 17, 10}};
constexpr std::pair<const char*, char> sizes[] = {{"", 'g'}, {" Pro", 's'}, {" Max", 's'}, {" Ultra", 'd'}};

llvm::StringRef setting() { return llvm::StringRef(std::getenv("METALLOID_APPLE_GPU")).trim(); }

} // namespace

bool isAppleGpuChosen() { return !setting().empty(); }

std::optional<AppleGpu> chosenAppleGpu() {
  if (!isAppleGpuChosen()) return std::nullopt;
  llvm::StringRef wanted = setting();
  wanted.consume_front_insensitive("Apple ");
  for (const Chip& chip : chips)
    for (const auto& [size, letter] : sizes)
      if (const std::string name = std::string(chip.name) + size; wanted.equals_insensitive(name))
        return AppleGpu{"Apple " + name, fmt::format("applegpu_g{}{}", chip.generation, letter), chip.family};
  fail("METALLOID_APPLE_GPU is '{}', and must be one of M1 to M5, which ' Pro', ' Max' or ' Ultra' may follow",
       setting().str());
}

} // namespace metalloid
