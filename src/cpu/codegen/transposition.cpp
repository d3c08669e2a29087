#include "cpu/codegen/transposition.hpp"

#include "cpu/codegen/address_form.hpp"

#include <llvm/Analysis/VectorUtils.h>

using namespace llvm;
using namespace metalloid::passes;

namespace metalloid::cpu {
namespace {

constexpr unsigned wordSize = 4;

// Transposes each block of four words by four registers. No word leaves its 16 bytes, so each shuffle is one
// instruction.
Parts transposeBlocks(IRBuilder<>& builder, const Parts& rows) {
  const unsigned length = lengthOf(rows[0]);
  const auto mix = [&](Value* a, Value* b, std::array<unsigned, wordsInAChunk> picks) {
    return builder.CreateShuffleVector(a, b, map_to_vector(seq(length), [&](unsigned place) {
                                         const unsigned pick = picks[place % 4];
                                         return int(place / 4 * 4 + pick % 4 + pick / 4 * length);
                                       }));
  };
  Parts columns;
  for (const unsigned half : {0, 2}) {
    const std::array alternate{half, half + 4, half + 1, half + 5};
    Value *upper = mix(rows[0], rows[1], alternate), *lower = mix(rows[2], rows[3], alternate);
    columns.append({mix(upper, lower, {0, 1, 4, 5}), mix(upper, lower, {2, 3, 6, 7})});
  }
  return columns;
}

void storeChunk(IRBuilder<>& builder, ArrayRef<Value*> addresses, Parts words) {
  const unsigned count = words.size();
  words.resize(wordsInAChunk, PoisonValue::get(words[0]->getType()));
  const Parts rows = transposeBlocks(builder, words);
  for (auto [lane, address] : enumerate(addresses))
    builder.CreateAlignedStore(
        builder.CreateShuffleVector(rows[lane % 4], createSequentialMask(lane / 4 * 4, count, 0)), address, Align(1));
}

class Transposer {
public:
  Transposer(Widener& widener, Instruction& access)
      : widener_(widener), builder_(widener.builder), access_(access), pointer_(getLoadStorePointerOperand(&access)),
        pattern_(widener.patterns.of(pointer_)),
        count_(access.getDataLayout().getTypeStoreSize(getLoadStoreType(&access)) / wordSize),
        width_(widener.target.vectorBytes / wordSize) {}

  Parts load() {
    if (!hasRuns()) return loadAll(fromTable());
    return buildIfElse(
        builder_, isRegular(), Odds::Likely, [&] { return loadAll(fromRuns()); }, [&] { return moveEachLane({}); });
  }

  void store(const Parts& words) {
    buildIfElse(
        builder_, isRegular(), Odds::Likely, [&] { return storeAll(hasRuns() ? fromRuns() : fromTable(), words); },
        [&] { return moveEachLane(words); });
  }

private:
  bool hasRuns() const { return pattern_.runLength >= 4; }

  Value* isRegular() {
    Value* holds = hasRuns() ? widener_.patterns.createCheck(builder_, pattern_) : builder_.getTrue();
    if (!widener_.predicate) return holds;
    return builder_.CreateAnd(isa<LoadInst>(access_) ? widener_.canReadAllLanes(pointer_, count_ * wordSize)
                                                     : widener_.holdsInAll(widener_.predicate),
                              holds);
  }

  using AddressOf = std::function<Value*(unsigned lane)>;

  AddressOf fromRuns() {
    return [all = widener_.patterns.evaluateAddresses(builder_, pointer_, to_vector(seq(widener_.lanes)))](
               unsigned lane) { return all[lane]; };
  }

  AddressOf fromTable() {
    return [this, at = addressTable(widener_, pointer_, /*fillsInactive=*/isa<LoadInst>(access_))](unsigned lane) {
      return at(builder_.getInt32(lane));
    };
  }

  // The last chunk overlaps the one before, rather than be short.
  void forEachChunk(const AddressOf& addressOf,
                    function_ref<void(unsigned firstLane, unsigned firstWord, ArrayRef<Value*>)> visit) {
    for (unsigned first = 0; first < widener_.lanes; first += width_) {
      const auto starts = map_to_vector(seq(first, first + width_), addressOf);
      for (unsigned done = 0; done < count_; done += wordsInAChunk) {
        const unsigned word = std::min(done, count_ - std::min(count_, wordsInAChunk));
        visit(first, word, map_to_vector(starts, [&](Value* start) {
                return builder_.CreatePtrAdd(start, builder_.getInt64(uint64_t(word) * wordSize));
              }));
      }
    }
  }

  Parts loadAll(const AddressOf& addressOf) {
    const unsigned loaded = count_ == 3 && mayReadPast(pointer_) ? wordsInAChunk : std::min(count_, wordsInAChunk);
    SmallVector<Parts> pieces(count_, Parts(widener_.lanes / width_));
    forEachChunk(addressOf, [&](unsigned firstLane, unsigned firstWord, ArrayRef<Value*> addresses) {
      for (auto [word, piece] : zip(drop_begin(pieces, firstWord), loadChunk(builder_, addresses, loaded, access_)))
        word[firstLane / width_] = piece;
    });
    return Parts(map_to_vector(pieces, [&](const Parts& word) { return concatenate(builder_, word); }));
  }

  Parts storeAll(const AddressOf& addressOf, ArrayRef<Value*> words) {
    forEachChunk(addressOf, [&](unsigned firstLane, unsigned firstWord, ArrayRef<Value*> addresses) {
      storeChunk(builder_, addresses,
                 Parts(map_to_vector(words.drop_front(firstWord).take_front(wordsInAChunk), [&](Value* word) {
                   return builder_.CreateShuffleVector(word, createSequentialMask(firstLane, width_, 0));
                 })));
    });
    return {};
  }

  // The rare way, in little code. A load has no `words`.
  Parts moveEachLane(const Parts& words) {
    Type *word = builder_.getInt32Ty(), *wide = widener_.wideType(word);
    Value* buffer = widener_.temporary(ArrayType::get(wide, count_), 1);
    const auto row = [&](Value* index) { return builder_.CreateGEP(wide, buffer, index); };
    for (auto [index, value] : enumerate(words))
      builder_.CreateAlignedStore(value, row(builder_.getInt32(index)), Align(chunkSize));
    const auto addressOf = laneAddresses(widener_, pointer_);
    widener_.forEachActiveLane([&](Value* lane) {
      Value* start = addressOf(lane);
      widener_.repeat(builder_.getInt32(count_), [&](Value* index) {
        Value *from = builder_.CreateGEP(word, start, index), *to = builder_.CreateGEP(word, row(index), lane);
        if (!words.empty()) std::swap(from, to);
        builder_.CreateAlignedStore(builder_.CreateAlignedLoad(word, from, Align(1)), to, Align(1));
      });
    });
    if (!words.empty()) return {};
    return Parts(map_to_vector(seq(count_), [&](unsigned index) -> Value* {
      return builder_.CreateAlignedLoad(wide, row(builder_.getInt32(index)), Align(chunkSize));
    }));
  }

  Widener& widener_;
  IRBuilder<>& builder_;
  Instruction& access_;
  Value* pointer_;
  const LanePattern& pattern_;
  unsigned count_; // of a lane's words
  unsigned width_; // of a register, in words
};

} // namespace

Parts loadChunk(IRBuilder<>& builder, ArrayRef<Value*> addresses, unsigned count, const Instruction& original) {
  Parts rows;
  for (unsigned row = 0; row < wordsInAChunk; ++row) {
    Parts chunks;
    for (unsigned lane = row; lane < addresses.size(); lane += wordsInAChunk) {
      LoadInst* chunk =
          builder.CreateAlignedLoad(FixedVectorType::get(builder.getInt32Ty(), count), addresses[lane], Align(1));
      chunk->copyMetadata(original, LLVMContext::MD_invariant_load);
      chunks.push_back(count == wordsInAChunk
                           ? chunk
                           : builder.CreateShuffleVector(chunk, createSequentialMask(0, count, wordsInAChunk - count)));
    }
    rows.push_back(concatenate(builder, chunks));
  }
  return transposeBlocks(builder, rows);
}

Parts loadTransposed(Widener& widener, Instruction& load) {
  return widener.reinterpret(Transposer(widener, load).load(), load.getType());
}

void storeTransposed(Widener& widener, Instruction& store) {
  Transposer(widener, store)
      .store(widener.reinterpret(widener.partsOf(store.getOperand(0)), widener.builder.getInt32Ty()));
}

} // namespace metalloid::cpu
