// Loads and stores. Where the lanes' addresses lie close together, one vector access serves a whole run of lanes.
#include "cpu/codegen/widener.hpp"

#include "cpu/codegen/address_form.hpp"
#include "cpu/codegen/addresses.hpp"
#include "cpu/codegen/interleave.hpp"
#include "cpu/codegen/small_tables.hpp"
#include "cpu/codegen/spans.hpp"
#include "cpu/codegen/transposition.hpp"
#include "passes/primitives.hpp"

#include <llvm/Analysis/VectorUtils.h>

using namespace llvm;
using namespace metalloid::passes;

namespace metalloid::cpu {
namespace {

// This bounds the time to compile.
constexpr unsigned maxUnrolledScatters = 2;

class Access {
public:
  Access(Widener& widener, Instruction& access)
      : widener_(widener), builder_(widener.builder), access_(access), pointer_(getLoadStorePointerOperand(&access)),
        pattern_(widener.patterns.of(pointer_)), isStore_(isa<StoreInst>(access)) {
    const DataLayout& layout = access.getDataLayout();
    Type* type = getLoadStoreType(&access);
    const unsigned size = layout.getTypeStoreSize(type);
    element_ = type->getScalarType();
    elementSize_ = std::min(8U, 1U << countr_zero(unsigned(layout.getTypeStoreSize(element_))));
    if (element_->is16bitFPTy() || 8 * elementSize_ != layout.getTypeSizeInBits(element_))
      element_ = builder_.getIntNTy(8 * elementSize_);
    count_ = size / elementSize_;
    spans_ = findSpans(pattern_, widener.lanes, elementSize_, count_);
  }

  Parts load() {
    const auto shuffled = [&](Value* data) {
      return widener_.reinterpret(deinterleave(builder_, data, count_), access_.getType());
    };
    // If both forms are built, the one that goes unused is dropped later.
    Value* data = !prefersTransposing() || spans_.isDense() ? run() : nullptr;
    const Parts parts = prefersTransposing() ? loadTransposed(widener_, access_) : shuffled(data);
    if (data && count_ > 1 && access_.getType()->getScalarType() == element_)
      for (auto [index, part] : enumerate(parts)) widener_.interleavedSources[part] = {data, index};
    return parts;
  }

  void store() {
    const Parts parts = widener_.reinterpret(widener_.partsOf(access_.getOperand(0)), element_);
    if (prefersTransposing() && !(spans_.isDense() && (isStreamed(spans_.all[0]) || needsNoShuffle(widener_, parts))))
      return storeTransposed(widener_, access_);
    data_ = interleave(widener_, parts);
    run();
  }

private:
  enum class Masking { None, Instruction, Blend };

  bool prefersTransposing() const {
    const unsigned size = count_ * elementSize_;
    if (size <= 4 || size % 4 != 0 || element_->isPointerTy() || access_.isVolatile() || access_.isAtomic())
      return false;
    if (spans_.all.empty()) return count_ > 1;
    // Some of the lanes take no longer than all, if spans can be masked.
    if (widener_.predicate && widener_.target.hasMaskRegisters && count_ <= 4) return false;
    return count_ > 1 && (size > 8 || spans_.hasHoles) && !spans_.isShared;
  }

  // Returns the lanes' elements side by side, or null for a store.
  Value* run() {
    const auto result = [](Value* data) { return data ? Parts{data} : Parts{}; };
    const auto scattered = [&] { return result(accessEachLane()); };
    widener_.scatters |= isStore_ && spans_.all.empty() && !pointsToScratch(pointer_);
    if (spans_.all.empty()) {
      Value* lookedUp = isStore_ ? nullptr : lookUpInRegisters(widener_, cast<LoadInst>(access_));
      return lookedUp ? lookedUp : accessEachLane();
    }
    const Parts parts = buildIfElse(
        builder_, widener_.patterns.createCheck(builder_, pattern_), Odds::Likely,
        [&] {
          const Target& target = widener_.target;
          const bool canMask = target.masksAccesses(elementSize_);
          // With an active lane in it, a span of scratch memory can be read whole, and written back.
          if (pointsToScratch(pointer_) && (isCompact() || !widener_.predicate) &&
              !(isStore_ && spans_.isShared && widener_.predicate)) {
            const bool isPartial = isStore_ && (spans_.hasHoles || widener_.predicate);
            return result(accessSpans(!isPartial                ? Masking::None
                                      : target.hasMaskRegisters ? Masking::Instruction
                                                                : Masking::Blend));
          }
          const bool canAccessSome = canMask && (!spans_.isShared || !widener_.predicate);
          const auto some = [&] { return canAccessSome ? result(accessSpans(Masking::Instruction)) : scattered(); };
          if (isStore_ && spans_.hasHoles) return some();
          const auto all = [&] { return result(accessSpans(Masking::None)); };
          if (!widener_.predicate) return all();
          // AVX2's masked stores are slow.
          if (canAccessSome && target.hasMaskRegisters) return some();
          Value* canAccessAll = isStore_ || canAccessSome || access_.isVolatile()
                                    ? widener_.holdsInAll(widener_.predicate)
                                    : widener_.canReadAllLanes(pointer_, count_ * elementSize_);
          return buildIfElse(builder_, canAccessAll, Odds::Likely, all, some);
        },
        scattered);
    return isStore_ ? nullptr : parts[0];
  }

  bool isCompact() const { return pattern_.runLength == ir::simdWidth && spans_.reach <= scratchPadding / 2; }

  bool isStreamed(const Span& span) const {
    const auto objects = objectsOf(pointer_);
    return objects.size() == 1 && widener_.streamed.contains(objects[0]) && !access_.isVolatile() &&
           span.owners.size() * elementSize_ % cacheLine == 0;
  }

  // Whole cache lines go straight to memory, which spares reading them first.
  void stream(Value* value, Value* address, Align alignment) {
    const auto store = [&](bool isWholeLines) {
      StoreInst* result = builder_.CreateAlignedStore(value, address, isWholeLines ? Align(cacheLine) : alignment);
      if (isWholeLines)
        result->setMetadata(LLVMContext::MD_nontemporal,
                            MDNode::get(access_.getContext(), ConstantAsMetadata::get(builder_.getInt32(1))));
      return Parts{};
    };
    Value* startsLine = builder_.CreateIsNull(
        builder_.CreateAnd(builder_.CreatePtrToInt(address, builder_.getInt64Ty()), cacheLine - 1));
    buildIfElse(builder_, startsLine, Odds::Likely, [&] { return store(true); }, [&] { return store(false); });
  }

  // With AVX-512, LLVM 22 pads a mask of 8 bits with zeros by an instruction whose result it may spill without them,
  // and a masked access then strays. So no mask is left for it to pad, and no shuffle brings in zeros.
  SmallVector<int> placesOf(const Span& span, Masking masking) const {
    constexpr unsigned narrowestRegister = 16;
    SmallVector<int> owners = span.owners;
    if (masking == Masking::Instruction && widener_.target.hasMaskRegisters)
      owners.resize(std::max<size_t>(PowerOf2Ceil(owners.size()), narrowestRegister / elementSize_), -1);
    return owners;
  }

  Value* placeMask(ArrayRef<int> owners) {
    Value* isOwned = ConstantVector::get(
        map_to_vector(owners, [&](int owner) -> Constant* { return builder_.getInt1(owner >= 0); }));
    if (!widener_.predicate) return isOwned;
    const auto lanes = map_to_vector(owners, [&](int owner) { return std::max(owner, 0) / int(count_); });
    return builder_.CreateAnd(builder_.CreateShuffleVector(widener_.mask(), lanes), isOwned);
  }

  Value* accessSpans(Masking masking) {
    const Align alignment = std::min(getLoadStoreAlignment(&access_), Align(elementSize_));
    SmallVector<Value*> pieces;
    const auto addresses = widener_.patterns.evaluateAddresses(
        builder_, pointer_, map_to_vector(spans_.all, [](const Span& span) { return span.lowestLane; }));
    for (auto [span, address] : zip_equal(spans_.all, addresses)) {
      const SmallVector<int> owners = placesOf(span, masking);
      Type* type = FixedVectorType::get(element_, owners.size());
      if (!isStore_) {
        if (masking == Masking::Instruction) {
          // LLVM 22 would merge it with a later select by the same mask, and so move it past stores.
          pieces.push_back(
              builder_.CreateFreeze(builder_.CreateMaskedLoad(type, address, alignment, placeMask(owners))));
        } else {
          LoadInst* loaded = builder_.CreateAlignedLoad(type, address, alignment, access_.isVolatile());
          loaded->copyMetadata(access_, LLVMContext::MD_invariant_load);
          pieces.push_back(loaded);
        }
        continue;
      }
      Value* value = reorder(data_, owners);
      if (masking == Masking::Blend)
        value = builder_.CreateSelect(placeMask(owners), value, builder_.CreateAlignedLoad(type, address, alignment));
      if (masking == Masking::Instruction)
        builder_.CreateMaskedStore(value, address, alignment, placeMask(owners));
      else if (isStreamed(span))
        stream(value, address, alignment);
      else
        builder_.CreateAlignedStore(value, address, alignment, access_.isVolatile());
    }
    return isStore_ ? nullptr : assemble(pieces);
  }

  Value* assemble(MutableArrayRef<Value*> pieces) {
    size_t longest = 0;
    for (const Span& span : spans_.all) longest = std::max(longest, span.owners.size());
    for (auto [piece, span] : zip_equal(pieces, spans_.all))
      piece = reorder(piece, createSequentialMask(0, span.owners.size(), longest - span.owners.size()));
    const auto order =
        map_to_vector(spans_.sources, [&](auto source) { return int(source.first * longest + source.second); });
    return reorder(concatenate(builder_, pieces), order);
  }

  Value* reorder(Value* vector, ArrayRef<int> order) {
    return equal(order, seq(int(lengthOf(vector)))) ? vector : builder_.CreateShuffleVector(vector, order);
  }

  // Each lane reads four bytes from the aligned words that its element is in, and so from no other page.
  Value* gatherFromWords() {
    auto [base, offset] = baseAndOffset(pointer_);
    Value* skew = builder_.CreateAnd(builder_.CreatePtrToInt(base, builder_.getInt64Ty()), 3);
    Value* offsets =
        builder_.CreateAdd(widener_.wide(offset), widener_.wide(builder_.CreateTrunc(skew, builder_.getInt32Ty())));
    const unsigned size = count_ * elementSize_;
    Value *before = builder_.CreateAnd(offsets, 3), *starts = builder_.CreateAnd(offsets, ~3U);
    if (getLoadStoreAlignment(&access_) < size) {
      before = builder_.CreateBinaryIntrinsic(Intrinsic::umin, before, ConstantInt::get(before->getType(), 4 - size));
      starts = builder_.CreateSub(offsets, before);
    }
    Value* addresses =
        builder_.CreateGEP(builder_.getInt8Ty(), builder_.CreatePtrAdd(base, builder_.CreateNeg(skew)), starts);
    Value* words = builder_.CreateMaskedGather(offsets->getType(), addresses, Align(1), widener_.mask());
    Value* low = builder_.CreateLShr(words, builder_.CreateShl(before, 3));
    return builder_.CreateBitCast(builder_.CreateTrunc(low, widener_.wideType(builder_.getIntNTy(8 * size))),
                                  dataType());
  }

  FixedVectorType* dataType() const { return FixedVectorType::get(element_, count_ * widener_.lanes); }

  // Stores that miss the cache wait in a queue, which spilling the values would crowd.
  void storeFromRegisters() {
    const auto [base, offset] = baseAndOffset(pointer_);
    Value* places = widener_.wide(base ? offset : pointer_);
    for (const unsigned lane : seq(widener_.lanes)) {
      Value* place = builder_.CreateExtractElement(places, lane);
      builder_.CreateAlignedStore(builder_.CreateExtractElement(data_, lane),
                                  base ? builder_.CreatePtrAdd(base, place) : place, Align(1), access_.isVolatile());
    }
  }

  Value* accessEachLane() {
    const Target& target = widener_.target;
    const Align alignment = getLoadStoreAlignment(&access_);
    const unsigned size = count_ * elementSize_;
    // Beside spans that are no guess this is the rare way, and a loop is the least code.
    if ((spans_.all.empty() || pattern_.isGuessed()) && (isStore_ ? target.scatters : target.gathers)) {
      if (size == 4 || (size == 8 && count_ == 1)) {
        Type* type = count_ == 1 ? dataType() : widener_.wideType(builder_.getInt32Ty());
        // With lanes left undefined, LLVM may give a later gather one register for its addresses and its result.
        if (!isStore_)
          return builder_.CreateBitCast(builder_.CreateMaskedGather(type, widener_.wide(pointer_), alignment,
                                                                    widener_.mask(), Constant::getNullValue(type)),
                                        dataType());
        if (count_ == 1) {
          builder_.CreateMaskedScatter(data_, widener_.wide(pointer_), alignment, widener_.mask());
          return nullptr;
        }
      }
      if (!isStore_ && size <= 2 && baseAndOffset(pointer_).first) return gatherFromWords();
    }

    if (isStore_ && count_ == 1 && spans_.all.empty() && !widener_.predicate && !pointsToScratch(pointer_) &&
        widener_.unrolledScatters++ < maxUnrolledScatters) {
      storeFromRegisters();
      return nullptr;
    }

    const auto addressOf = laneAddresses(widener_, pointer_);
    Value* buffer = isStore_ ? widener_.spill(data_, 1) : widener_.temporary(dataType(), 1);
    Type* type = count_ == 1 ? element_ : FixedVectorType::get(element_, count_);
    widener_.forEachActiveLane(
        [&](Value* lane) {
          Value *from = addressOf(lane), *to = widener_.elementAddress(buffer, type, lane);
          if (isStore_) std::swap(from, to);
          builder_.CreateAlignedStore(builder_.CreateAlignedLoad(type, from, Align(1), access_.isVolatile()), to,
                                      Align(1), access_.isVolatile());
        },
        /*isShort=*/spans_.all.empty());
    return isStore_ ? nullptr : builder_.CreateAlignedLoad(dataType(), buffer, Align(64));
  }

  Widener& widener_;
  IRBuilder<>& builder_;
  Instruction& access_;
  Value* pointer_;
  const LanePattern& pattern_;
  bool isStore_;
  Type* element_; // a lane accesses `count_` of these
  unsigned elementSize_, count_;
  Value* data_ = nullptr;
  Spans spans_;
};

} // namespace

LaneAddresses laneAddresses(Widener& widener, Value* pointer) {
  if (!widener.patterns.of(pointer).isKnown()) return addressTable(widener, pointer, /*fillsInactive=*/false);
  return [&widener, pointer](Value* lane) { return widener.patterns.evaluate(widener.builder, pointer, lane); };
}

LaneAddresses addressTable(Widener& widener, Value* pointer, bool fillsInactive) {
  IRBuilder<>& builder = widener.builder;
  const auto [base, offset] = baseAndOffset(pointer);
  Value* entries = widener.wide(base ? offset : pointer);
  // Volatile, or LLVM would take the entries out of the registers one by one, which is slower.
  const auto entryOf = [&widener, type = entries->getType()->getScalarType(),
                        memory = widener.spill(entries, 0)](Value* lane) {
    return widener.builder.CreateLoad(type, widener.elementAddress(memory, type, lane), /*isVolatile=*/true);
  };
  if (fillsInactive && widener.predicate) {
    Value* first = entryOf(builder.CreateBinaryIntrinsic(Intrinsic::cttz, widener.activeLanes(), builder.getTrue()));
    widener.spill(builder.CreateSelect(widener.mask(), entries, widener.splat(first)), 0);
  }
  return [&builder, base, entryOf](Value* lane) -> Value* {
    return base ? builder.CreatePtrAdd(base, entryOf(lane)) : entryOf(lane);
  };
}

Parts widenAccess(Widener& widener, Instruction& access) {
  if (isa<LoadInst>(access)) return Access(widener, access).load();
  Access(widener, access).store();
  return {};
}

} // namespace metalloid::cpu
