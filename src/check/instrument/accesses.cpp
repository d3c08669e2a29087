#include "check/instrument/accesses.hpp"

#include "passes/branches.hpp"
#include "passes/prepare/separate_padding.hpp"
#include "passes/primitives.hpp"

using namespace llvm;
using namespace metalloid::passes;

namespace metalloid::check {
namespace {

Results wordsOf(IRBuilder<>& builder, Value* value, unsigned size) {
  Type* type = value->getType();
  if (type->isPointerTy())
    value = builder.CreatePtrToInt(value, builder.getInt64Ty());
  else if (!type->isVectorTy() && type->isIntegerTy())
    value = builder.CreateZExt(value, builder.getIntNTy(8 * size));
  const unsigned piece = std::min(4U, 1U << countr_zero(size)), perWord = 4 / piece;
  value = builder.CreateBitCast(value, FixedVectorType::get(builder.getIntNTy(8 * piece), size / piece));
  Results words(divideCeil(size, 4), builder.getInt32(0));
  for (unsigned index = 0; index < size / piece; ++index) {
    Value* bits = builder.CreateZExt(builder.CreateExtractElement(value, index), builder.getInt32Ty());
    Value*& word = words[index / perWord];
    word = builder.CreateOr(builder.CreateShl(bits, 8 * piece * (index % perWord)), word);
  }
  return words;
}

class AccessBuilder {
public:
  AccessBuilder(Instruction& access, const Plan& plan, SiteBuilder& sites, ProvenanceFinder& provenance, Taint& taint)
      : access_(access), address_(*addressUse(access)), plan_(plan), site_(plan.site), sites_(sites),
        provenance_(provenance), taint_(taint), builder_(&access) {}

  void run() {
    if (plan_.level != CheckLevel::None) addSite();
    if (plan_.alignment > 1) testAlignment();
    if (plan_.level == CheckLevel::Parameter) return (void)notifyIfWanted();
    if (plan_.level == CheckLevel::Full && site_.action != Action::Read)
      for (Value* operand : access_.operands())
        if (operand == address_ || access_.isAtomic()) requireDefined(builder_, operand, sites_, taint_);

    Results results = plan_.level == CheckLevel::Full ? makeChecked() : with(make(), builder_.getInt32(0));
    Value* given = results.pop_back_val();
    if (!access_.use_empty()) {
      Value* result = results.pop_back_val();
      results.resize(elementsOf(access_.getType()), builder_.getInt32(0));
      if (site_.action == Action::Read) taintLoad(results, given);
      taint_.set(result, results);
      access_.replaceAllUsesWith(result);
    }
    access_.eraseFromParent();
  }

private:
  void addSite() {
    if (site_.action == Action::Write && site_.space != Space::Thread) {
      Value* value = access_.getOperand(0);
      stored_ = wordsOf(builder_, value, site_.size);
      const Labels labels = reshape(builder_, taint_.of(value), partsOf(value->getType()));
      const bool isExcused = site_.space == Space::Device && storesPadding(access_);
      if (!isExcused && !all_of(labels, IsaPred<Constant>)) site_.parts = labels.size();
      stored_.append(labels.begin(), labels.begin() + site_.parts);
    }
    number_ = sites_.add(builder_, site_);
    fits_ = plan_.surelyFits ? builder_.getTrue() : testBounds();
  }

  Value* bound(size_t field) { return sites_.bound(builder_, plan_.provenance.object, field); }

  // Threadgroup variables count as well aligned, as they are on a Mac.
  void testAlignment() {
    Value* offset = plan_.provenance.offset;
    Value* address =
        site_.space == Space::Device ? builder_.CreateAdd(offset, bound(offsetof(Bounds, origin))) : offset;
    Value* lacksIt = builder_.CreateIsNotNull(builder_.CreateAnd(address, plan_.alignment - 1));
    sites_.notifyWhen(builder_, builder_.CreateAnd(fits_, lacksIt),
                      {.action = Action::Misaligned, .size = plan_.alignment}, {offset, plan_.provenance.object});
  }

  Value* testBounds() {
    Value* offset = plan_.provenance.offset;
    const uint64_t overhang = site_.size - 1;
    if (plan_.objectSize)
      return builder_.CreateICmpULT(offset, builder_.getInt64(std::max(*plan_.objectSize, overhang) - overhang));
    Value* room =
        builder_.CreateBinaryIntrinsic(Intrinsic::usub_sat, bound(offsetof(Bounds, size)), builder_.getInt64(overhang));
    return builder_.CreateICmpULT(builder_.CreateAdd(offset, bound(offsetof(Bounds, before))), room);
  }

  // Whether the host wants to hear of the access even if it is in bounds.
  Value* isMonitored() {
    if (site_.space != Space::Device || site_.action != Action::Read)
      return builder_.getInt1(site_.space != Space::Thread);
    return builder_.CreateIsNotNull(bound(offsetof(Bounds, isMonitored)));
  }

  // These return the label that the host gives.
  Value* notify() {
    Results operands{plan_.provenance.offset};
    if (site_.object == varyingObject) operands.push_back(plan_.provenance.object);
    operands.append(stored_);
    return sites_.notify(builder_, number_, operands, {.flag = builder_.CreateNot(fits_)});
  }

  Value* notifyIfWanted() {
    Value* isWanted = isMonitored();
    if (isWanted != builder_.getTrue()) isWanted = builder_.CreateOr(builder_.CreateNot(fits_), isWanted);
    return buildIf(builder_, isWanted, [&] { return Results{notify()}; })[0];
  }

  Value* notifyPredictably() {
    Results operands{provenance_.lowOffset(builder_, address_)};
    operands.append(stored_);
    Value* label = stored_.empty() ? builder_.getInt32(0) : taint_.ofWhole(builder_, access_.getOperand(0));
    return sites_.notify(builder_, number_, operands, {.isPredictable = builder_.CreateIsNull(label)});
  }

  // Gives the labels from a thread's variable, then the access's value if it is used.
  Results make() {
    Results results = taint_.mirror(builder_, access_, plan_.provenance.offset);
    Instruction* copy = builder_.Insert(access_.clone());
    if (!access_.use_empty()) results.push_back(copy);
    return results;
  }

  // Those below give the same, and then the host's label.
  static Results with(Results results, Value* given) {
    results.push_back(given);
    return results;
  }

  // The host makes a store to shared memory, in one step with comparing it with what is there.
  Results makeWhereItFits(Value* given) {
    return with(stored_.empty() ? buildIf(builder_, fits_, [&] { return make(); }) : Results{}, given);
  }

  // With no branch, this is less code.
  Results loadWhereItFits(Value* given) {
    Value* harmless = builder_.CreateAddrSpaceCast(sites_.harmlessAddress(), address_->getType());
    Value* isMade = fits_;
    // The host's label spares the parts of a vector that are within the bounds.
    if (site_.parts > 1)
      isMade = builder_.CreateOr(isMade, builder_.CreateICmpULT(builder_.CreateSub(given, builder_.getInt32(1)),
                                                                builder_.getInt32(label::allParts - 1)));
    Value* loaded = builder_.CreateAlignedLoad(access_.getType(), builder_.CreateSelect(isMade, address_, harmless),
                                               Align(1), access_.isVolatile());
    return {builder_.CreateSelect(isMade, loaded, Constant::getNullValue(loaded->getType())), given};
  }

  // The commonest accesses get an arm with no test of each lane, for when all are in bounds and no buffer is monitored.
  Results makeChecked() {
    const bool isLoad = site_.action == Action::Read && site_.givesContent;
    const bool isThreadgroup = site_.space == Space::Threadgroup;
    const bool isSharedLoad = isLoad && site_.space != Space::Thread;
    if (site_.object == varyingObject && isSharedLoad) return loadWhereItFits(notifyIfWanted());
    if (site_.object == varyingObject || site_.object == unknownObject || !(isThreadgroup || isSharedLoad))
      return makeWhereItFits(notifyIfWanted());
    Value* isRare = plan_.surelyFits ? static_cast<Value*>(builder_.getFalse())
                                     : createOp(builder_, Op::MayHold, builder_.getInt1Ty(), builder_.CreateNot(fits_));
    if (!isThreadgroup) isRare = builder_.CreateOr(isRare, isMonitored());
    const auto rare = [&] { return isLoad ? loadWhereItFits(notify()) : makeWhereItFits(notify()); };
    return buildIfElse(builder_, isRare, Odds::Rare, rare, [&] {
      Value* given = isThreadgroup ? notifyPredictably() : builder_.getInt32(0);
      return with(make(), given);
    });
  }

  void taintLoad(Labels& labels, Value* given) {
    Labels pieces(std::max(site_.parts, 1U), given);
    for (unsigned part = 0; site_.parts > 1 && part < site_.parts; ++part) {
      Value* isAffected = builder_.CreateIsNotNull(builder_.CreateAnd(given, 1U << (label::partsShift + part)));
      pieces[part] = builder_.CreateSelect(isAffected, given, builder_.getInt32(0));
    }
    // What is read from a tainted address is tainted.
    Value* ofAddress = taint_.ofWhole(builder_, address_);
    for (auto [label, piece] : zip_equal(labels, reshape(builder_, pieces, labels.size())))
      label = join(builder_, join(builder_, label, piece), ofAddress);
  }

  Instruction& access_;
  Value* address_;
  const Plan& plan_;
  Site site_;
  SiteBuilder& sites_;
  ProvenanceFinder& provenance_;
  Taint& taint_;
  IRBuilder<> builder_;
  uint32_t number_ = 0; // of the site
  Value* fits_ = nullptr;
  Results stored_; // the words and labels of a store to shared memory
};

} // namespace

void instrumentAccess(Instruction& access, const Plan& plan, SiteBuilder& sites, ProvenanceFinder& provenance,
                      Taint& taint) {
  AccessBuilder(access, plan, sites, provenance, taint).run();
}

void requireDefined(IRBuilder<>& builder, Value* value, SiteBuilder& sites, const Taint& taint) {
  Value* label = taint.ofWhole(builder, value);
  if (!isa<Constant>(label)) sites.notifyWhen(builder, builder.CreateIsNotNull(label), {Action::Use}, label);
}

} // namespace metalloid::check
