#include "cpu/codegen/rows/row_windows.hpp"

#include "cpu/codegen/address_form.hpp"
#include "cpu/codegen/rows/loop_accesses.hpp"
#include "cpu/codegen/transposition.hpp"

#include <llvm/IR/Dominators.h>
#include <llvm/IR/InstIterator.h>

using namespace llvm;
using namespace metalloid::passes;

namespace metalloid::cpu {
namespace {

constexpr unsigned wordSize = 4;
constexpr unsigned mostChunksAtOnce = cacheLine / chunkSize;
// For rows that an outer loop walks again. All 32 then take half of the first cache.
constexpr unsigned longCapacity = 512, shortCapacity = 2 * cacheLine;
constexpr size_t maxWindows = 16;

} // namespace

RowWindows::RowWindows(Widener& widener) : widener_(widener) {
  SmallVector<Instruction*> loads;
  for (Instruction& instruction : instructions(widener.function))
    if (instruction.getMetadata(walksRowTag) && loads.size() < maxWindows) loads.push_back(&instruction);
  if (loads.empty()) return;
  const DominatorTree tree(widener.function);
  const LoopInfo loops(tree);
  for (Instruction* load : loads) plan(*load, tree, loops);
}

void RowWindows::plan(Instruction& load, const DominatorTree& tree, const LoopInfo& loops) {
  const AddressForm form(load);
  const auto rowStarts = form.varyingValues(widener_.uniformity);
  // The SIMD-groups of a threadgroup share one stack, so a window does not outlast a pause.
  const auto keepsRows = [&](const Loop* loop) {
    return loop && all_of(rowStarts, [&](const Value* value) { return loop->isLoopInvariant(value); }) &&
           !pauses(*loop);
  };
  const Loop *own = loops.getLoopFor(load.getParent()), *scope = own;
  if (rowStarts.empty() || !keepsRows(own)) return;
  while (keepsRows(scope->getParentLoop())) scope = scope->getParentLoop();

  IRBuilder<> builder(&widener_.function.getEntryBlock().front());
  const unsigned capacity = scope == own ? shortCapacity : longCapacity;
  const Window window{
      builder.CreateAlloca(ArrayType::get(widener_.wideType(builder.getInt32Ty()), capacity / wordSize)),
      builder.CreateAlloca(builder.getIntNTy(form.isNarrow ? 32 : 64)), builder.CreateAlloca(builder.getInt32Ty()),
      builder.CreateAlloca(builder.getInt32Ty()), capacity};
  window.words->setAlignment(Align(64));
  builder.SetInsertPoint(tree.getNode(scope->getHeader())->getIDom()->getBlock()->getTerminator());
  for (AllocaInst* variable : {window.start, window.filled, window.lanes})
    builder.CreateStore(Constant::getNullValue(variable->getAllocatedType()), variable);
  windows_[&load] = window;
}

// Loads the rows from where the lanes are now, after what is there if that `goesOn`. Returns that place in the window.
Value* RowWindows::refill(Instruction& load, const Window& window, Value* position, Value* goesOn) {
  IRBuilder<>& builder = widener_.builder;
  Type *word = builder.getInt32Ty(), *wide = widener_.wideType(word);
  Value* kept = builder.CreateSelect(goesOn, builder.CreateLoad(word, window.filled), builder.getInt32(0));
  const auto addressOf = addressTable(widener_, getLoadStorePointerOperand(&load), /*fillsInactive=*/true);
  // A row is likely to end where the next one starts.
  Value* pitch =
      builder.CreatePtrDiff(builder.getInt8Ty(), addressOf(builder.getInt32(1)), addressOf(builder.getInt32(0)));
  Value* further = builder.CreateUDiv(builder.CreateSub(builder.CreateTrunc(pitch, word), builder.getInt32(1)),
                                      builder.getInt32(chunkSize));
  Value* chunks = builder.CreateBinaryIntrinsic(Intrinsic::umin, builder.CreateAdd(further, builder.getInt32(1)),
                                                builder.getInt32(mostChunksAtOnce));
  Value* bytes = builder.CreateMul(chunks, builder.getInt32(chunkSize));
  kept = builder.CreateSelect(builder.CreateICmpULE(builder.CreateAdd(kept, bytes), builder.getInt32(window.capacity)),
                              kept, builder.getInt32(0));
  builder.CreateStore(builder.CreateSub(position, builder.CreateZExt(kept, position->getType())), window.start);
  builder.CreateStore(builder.CreateAdd(kept, bytes), window.filled);
  builder.CreateStore(widener_.activeLanes(), window.lanes);

  const unsigned width = widener_.target.vectorBytes / wordSize;
  widener_.repeat(builder.getInt64(widener_.lanes / width), [&](Value* part) {
    Value* firstLane = builder.CreateNUWMul(part, builder.getInt64(width));
    const auto rows = map_to_vector(
        seq(width), [&](unsigned lane) { return addressOf(builder.CreateNUWAdd(firstLane, builder.getInt64(lane))); });
    Value* first = builder.CreateGEP(
        word, builder.CreatePtrAdd(window.words, builder.CreateShl(kept, Log2_32(widener_.lanes))), firstLane);
    widener_.repeat(builder.CreateZExt(chunks, builder.getInt64Ty()), [&](Value* chunk) {
      Value* done = builder.CreateNUWMul(chunk, builder.getInt64(chunkSize));
      const auto addresses = map_to_vector(rows, [&](Value* row) { return builder.CreatePtrAdd(row, done); });
      Value* place = builder.CreatePtrAdd(first, builder.CreateShl(done, Log2_32(widener_.lanes)));
      for (auto [index, words] : enumerate(loadChunk(builder, addresses, wordsInAChunk, load)))
        builder.CreateAlignedStore(words, builder.CreateConstGEP1_32(wide, place, index), Align(chunkSize));
    });
  });
  return kept;
}

std::optional<Parts> RowWindows::read(Instruction& load) {
  const auto found = windows_.find(&load);
  if (found == windows_.end()) return std::nullopt;
  const Window& window = found->second;
  IRBuilder<>& builder = widener_.builder;
  Type *word = builder.getInt32Ty(), *wide = widener_.wideType(word);
  const auto get = [&](AllocaInst* variable) { return builder.CreateLoad(variable->getAllocatedType(), variable); };
  const unsigned size = load.getDataLayout().getTypeStoreSize(load.getType());

  Value* position = AddressForm(load).createUniformPart(builder, widener_.uniformity);
  Value* distance = builder.CreateSub(position, get(window.start));
  Value* filled = builder.CreateZExt(get(window.filled), distance->getType());
  Value* hasRows = builder.getTrue();
  if (widener_.predicate)
    hasRows = builder.CreateIsNull(builder.CreateAnd(widener_.activeLanes(), builder.CreateNot(get(window.lanes))));
  // A distance that is no multiple of the size becomes a huge index.
  Value* sizeBits = ConstantInt::get(distance->getType(), Log2_32(size));
  Value* index = builder.CreateIntrinsic(distance->getType(), Intrinsic::fshr, {distance, distance, sizeBits});
  Value* place = buildIfElse(
      builder, builder.CreateAnd(builder.CreateICmpULT(index, builder.CreateLShr(filled, sizeBits)), hasRows),
      Odds::Likely, [&] { return Parts{builder.CreateTrunc(distance, word)}; },
      [&] {
        return Parts{
            refill(load, window, position, builder.CreateAnd(builder.CreateICmpEQ(distance, filled), hasRows))};
      })[0];

  Value* firstWord = size < wordSize ? builder.CreateAnd(place, -wordSize) : place;
  Value* first = builder.CreatePtrAdd(
      window.words, builder.CreateZExt(builder.CreateShl(firstWord, Log2_32(widener_.lanes)), builder.getInt64Ty()));
  const Align alignment(std::min(cacheLine, wordSize * widener_.lanes));
  Parts words;
  for (const unsigned part : seq<unsigned>(divideCeil(size, wordSize)))
    words.push_back(builder.CreateAlignedLoad(wide, builder.CreateConstGEP1_32(wide, first, part), alignment));
  if (size < wordSize) {
    Value* shift = widener_.splat(builder.CreateShl(builder.CreateAnd(place, 3), 3));
    words[0] = builder.CreateTrunc(builder.CreateLShr(words[0], shift), widener_.wideType(builder.getIntNTy(8 * size)));
  }
  return widener_.reinterpret(words, load.getType());
}

} // namespace metalloid::cpu
