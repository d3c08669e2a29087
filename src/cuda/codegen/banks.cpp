#include "cuda/codegen/banks.hpp"

#include "ir/intrinsics.hpp"

#include <llvm/ADT/Sequence.h>
#include <llvm/ADT/SmallSet.h>

#include <map>

using namespace llvm;
using namespace metalloid::passes;

namespace metalloid::cuda {

unsigned turnsOf(const ThreadTable& places, unsigned size, LaneOrder order) {
  constexpr unsigned banks = 32, bankWidth = 4;
  const unsigned lanesInATurn = banks * bankWidth / std::max(size, bankWidth);
  std::map<unsigned, std::array<SmallSet<uint32_t, 4>, banks>> words;
  for (const unsigned lane : seq(ir::simdWidth))
    for (unsigned at = 0; at < size; at += bankWidth) {
      const uint32_t word = (places[lane] + at) / bankWidth;
      words[(order == LaneOrder::Plain ? lane : tensorCoreLane(lane)) / lanesInATurn][word % banks].insert(word);
    }
  unsigned turns = 0;
  for (const auto& byBank : make_second_range(words))
    turns += std::ranges::max(byBank, {}, [](const auto& bank) { return bank.size(); }).size();
  return turns;
}

} // namespace metalloid::cuda
