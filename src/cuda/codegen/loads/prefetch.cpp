#include "cuda/codegen/loads/prefetch.hpp"

#include "cuda/codegen/loads/streams.hpp"
#include "passes/analysis/offsets.hpp"
#include "passes/primitives.hpp"

#include <llvm/IR/InlineAsm.h>
#include <llvm/Transforms/Utils/ScalarEvolutionExpander.h>

using namespace llvm;
using namespace metalloid::passes;

namespace metalloid::cuda {
namespace {

// What the cache takes from memory at a time.
constexpr int64_t burst = 64;

// Streams that share one instruction, in which the lanes take them in turn.
struct Bundle {
  int64_t step;
  size_t capacity;
  BasicBlock* block; // of the first load
  SmallVector<const SCEV*> starts;
};

// Between the lanes' addresses. Nothing if each has a row of its own.
std::optional<int64_t> spanOf(const Polynomial& address) {
  int64_t span = 0;
  for (const auto& [monomial, table] : address.terms)
    for (const unsigned lane : seq(ir::simdWidth)) {
      if (!monomial.empty() && table[lane] != table[0]) return std::nullopt;
      span = std::max(span, std::abs(int64_t(int32_t(table[lane] - table[0]))));
    }
  return span;
}

bool areNeighbours(const Polynomial& a, const Polynomial& b) {
  const Polynomial gap = a - b;
  const ThreadTable bytes = gap.coefficient();
  return a.object == b.object && gap.terms == Polynomial::of(bytes).terms &&
         all_of(bytes.values(), [](int32_t each) { return each > -burst && each < burst; });
}

SmallVector<Bundle, 2> bundlesOf(ArrayRef<LoadStream> streams, Offsets& offsets) {
  SmallVector<Bundle, 2> bundles;
  SmallVector<Polynomial, 0> taken;
  for (const LoadStream& stream : streams) {
    const std::optional<Polynomial>& address = offsets.of(stream.members[0].load->getPointerOperand());
    const std::optional<int64_t> span = address ? spanOf(*address) : std::nullopt;
    if (!span || *span > std::abs(stream.step) + burst) continue;
    // What all the SIMD-groups read, the first of them has fetched.
    const bool isOwn = offsets.threads() == ir::simdWidth ||
                       any_of(address->terms, [](const auto& term) { return term.second.variesBetweenSimdgroups(); });
    if (!isOwn || any_of(taken, [&](const Polynomial& other) { return areNeighbours(*address, other); })) continue;
    taken.push_back(*address);
    const size_t capacity = bit_floor(size_t(ir::simdWidth * burst / (*span + burst)));
    auto* bundle = find_if(bundles, [&](const Bundle& each) {
      return each.step == stream.step && each.capacity == capacity && each.starts.size() < capacity;
    });
    (bundle != bundles.end() ? *bundle
                             : bundles.emplace_back(Bundle{stream.step, capacity, stream.members[0].load->getParent()}))
        .starts.push_back(stream.start);
  }
  return bundles;
}

// It never faults, and the L2 cache never holds old bytes. So it takes a number, and does not count as an access.
void createPrefetch(IRBuilderBase& builder, Value* address) {
  FunctionType* type = FunctionType::get(builder.getVoidTy(), builder.getInt64Ty(), false);
  CallInst* call = builder.CreateCall(InlineAsm::get(type, "prefetch.global.L2 [$0];", "l", /*hasSideEffects=*/true),
                                      builder.CreatePtrToInt(address, builder.getInt64Ty()));
  call->setOnlyAccessesInaccessibleMemory();
  call->setDoesNotThrow();
  call->addFnAttr(Attribute::WillReturn);
}

void prefetch(const Bundle& bundle, const Loop& loop, ScalarEvolution& evolution) {
  IRBuilder<> builder(loop.getLoopPreheader()->getTerminator());
  Value* turn = builder.CreateURem(createOp(builder, Op::Lane, builder.getInt32Ty()),
                                   builder.getInt32(bit_ceil(bundle.starts.size())));
  SCEVExpander expander(evolution, "start");
  Value* own = nullptr;
  for (auto [index, start] : enumerate(bundle.starts)) {
    Value* address = expander.expandCodeFor(start, nullptr, builder.GetInsertPoint());
    own = own ? builder.CreateSelect(builder.CreateICmpEQ(turn, builder.getInt32(index)), address, own) : address;
  }
  // A grid that has started early does this while it waits for its turn.
  createPrefetch(builder, own);

  builder.SetInsertPoint(&loop.getHeader()->front());
  PHINode* current = builder.CreatePHI(own->getType(), 2, "prefetched");
  builder.SetInsertPoint(loop.getLoopLatch()->getTerminator());
  Value* next = builder.CreatePtrAdd(current, builder.getInt64(bundle.step));
  current->addIncoming(own, loop.getLoopPreheader());
  current->addIncoming(next, loop.getLoopLatch());
  builder.SetInsertPoint(bundle.block->getFirstInsertionPt());
  createPrefetch(builder, builder.CreatePtrAdd(current, builder.getInt64(bundle.step)));
}

} // namespace

void prefetchStreams(Function& function, const ir::Variant& variant) {
  StreamAnalyses analyses(function, variant);
  ScalarEvolution& evolution = analyses.evolution.scalars;
  SmallVector<std::pair<const Loop*, Bundle>, 0> found;
  for (const Loop* loop : analyses.structure.loops().getLoopsInPreorder())
    for (const Bundle& bundle : bundlesOf(streamsOf(*loop, evolution), analyses.offsets))
      found.emplace_back(loop, bundle);
  for (const auto& [loop, bundle] : found) prefetch(bundle, *loop, evolution);
}

} // namespace metalloid::cuda
