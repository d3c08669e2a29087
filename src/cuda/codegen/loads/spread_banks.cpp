#include "cuda/codegen/loads/spread_banks.hpp"

#include "cuda/codegen/banks.hpp"
#include "cuda/codegen/loads/streams.hpp"
#include "passes/analysis/offsets.hpp"
#include "passes/primitives.hpp"

using namespace llvm;
using namespace metalloid::passes;

namespace metalloid::cuda {
namespace {

constexpr unsigned pieceSize = 16, lineSize = 128;
// Each word that is loaded must then be picked out of two.
constexpr unsigned fewestTurnsSavedForAWord = 2;

// By their distance from the lowest.
using Loads = std::multimap<int64_t, LoadInst*>;

// The lanes whose index has `laneBit` exchange the loads that are `distance` apart.
struct Exchange {
  Loads loads;
  unsigned distance = 0, laneBit = 0;
};

// None unless they are alike, and make up whole pieces that are read at one time.
Loads piecesOf(const LoadStream& stream) {
  const LoadStream::Member lowest = std::ranges::min(stream.members, {}, &LoadStream::Member::distance);
  const int64_t size = lowest.load->getDataLayout().getTypeStoreSize(lowest.load->getType());
  const auto writes = [](Instruction& each) {
    return each.mayWriteToMemory() && (addressUse(each) || isa<FenceInst>(each));
  };
  if (size % 4 != 0 || pieceSize % size != 0 || any_of(*lowest.load->getParent(), writes)) return {};
  Loads loads;
  for (const auto& [load, distance] : stream.members) {
    if (load->getType() != lowest.load->getType() || load->getParent() != lowest.load->getParent()) return {};
    loads.emplace(distance - lowest.distance, load);
  }
  const auto isInWholePiece = [&](int64_t at) {
    return at % size == 0 && loads.contains(at / pieceSize * pieceSize + (at + size) % pieceSize);
  };
  return all_of(make_first_range(loads), isInWholePiece) ? loads : Loads();
}

std::optional<Exchange> bestExchange(const LoadStream& stream, Offsets& offsets, LaneOrder order) {
  Exchange best{piecesOf(stream)};
  if (best.loads.empty()) return std::nullopt;
  const std::optional<Polynomial>& address = offsets.of(best.loads.begin()->second->getPointerOperand());
  if (!address || offsets.alignmentOf(*address) < pieceSize) return std::nullopt;
  for (const auto& [monomial, table] : address->terms)
    if (!monomial.empty() && !table.isUniform()) return std::nullopt;

  const ThreadTable places = address->coefficient();
  int fewest = int(turnsOf(places, pieceSize, order) - fewestTurnsSavedForAWord * pieceSize / 4) + 1;
  for (unsigned distance = pieceSize; distance < lineSize; distance *= 2) {
    if (!all_of(make_first_range(best.loads), [&](int64_t at) { return best.loads.contains(at ^ distance); })) continue;
    for (unsigned bit = 1; bit < ir::simdWidth; bit *= 2) {
      const ThreadTable moves(ir::simdWidth, [&](unsigned lane) { return lane & bit ? distance : 0; });
      if (const int turns = int(turnsOf(places + moves, pieceSize, order)); turns < fewest)
        std::tie(fewest, best.distance, best.laneBit) = std::tuple(turns, distance, bit);
    }
  }
  return best.distance ? std::optional(best) : std::nullopt;
}

void apply(const Exchange& exchange) {
  const auto [earliestAt, earliest] =
      *min_element(exchange.loads, [](const auto& a, const auto& b) { return a.second->comesBefore(b.second); });
  IRBuilder<> builder(earliest);
  Value* exchanges =
      builder.CreateIsNotNull(builder.CreateAnd(createOp(builder, Op::Lane, builder.getInt32Ty()), exchange.laneBit));
  Value* moved = builder.CreateSelect(exchanges, builder.getInt64(exchange.distance), builder.getInt64(0));
  const std::array<Value*, 2> bases{builder.CreatePtrAdd(earliest->getPointerOperand(), moved),
                                    builder.CreatePtrAdd(earliest->getPointerOperand(), builder.CreateNeg(moved))};
  std::map<int64_t, Value*> loaded;
  for (const auto [at, load] : exchange.loads) {
    if (loaded.contains(at)) continue;
    Value* address = builder.CreatePtrAdd(bases[(at & exchange.distance) != 0], builder.getInt64(at - earliestAt));
    LoadInst* copy = builder.CreateAlignedLoad(load->getType(), address, commonAlignment(Align(pieceSize), at));
    copy->copyMetadata(*load, LLVMContext::MD_invariant_load);
    loaded[at] = copy;
  }
  for (const auto [at, load] : exchange.loads)
    load->replaceAllUsesWith(builder.CreateSelect(exchanges, loaded[at ^ exchange.distance], loaded[at]));
  for (LoadInst* load : make_second_range(exchange.loads)) load->eraseFromParent();
}

} // namespace

void spreadLoadsOverBanks(Function& function, const ir::Variant& variant, LaneOrder order) {
  StreamAnalyses analyses(function, variant);
  SmallVector<Exchange, 0> exchanges;
  for (const Loop* loop : analyses.structure.loops().getLoopsInPreorder())
    for (const LoadStream& stream : streamsOf(*loop, analyses.evolution.scalars))
      if (std::optional<Exchange> exchange = bestExchange(stream, analyses.offsets, order))
        exchanges.push_back(std::move(*exchange));
  for (const Exchange& exchange : exchanges) apply(exchange);
}

} // namespace metalloid::cuda
