#include "check/instrument/instrument.hpp"

#include "check/instrument/provenance.hpp"
#include "check/instrument/taint.hpp"
#include "passes/primitives.hpp"
#include "passes/split_aggregates.hpp"

#include <llvm/ADT/PostOrderIterator.h>
#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/Dominators.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/Module.h>
#include <llvm/Support/KnownBits.h>
#include <llvm/Transforms/Utils/BasicBlockUtils.h>

#include <map>

using namespace llvm;
using namespace metalloid::passes;

namespace metalloid::check {
namespace {

using Values = SmallVector<Value*, 4>;

// Builds `if (condition) body()`, and returns the body's values, which are 0 where it did not run.
Values when(IRBuilder<>& builder, Value* condition, function_ref<Values()> body) {
  if (auto* known = dyn_cast<ConstantInt>(condition); known && known->isOne()) return body();
  Instruction* rest = &*builder.GetInsertPoint();
  BasicBlock* before = rest->getParent();
  Instruction* end = SplitBlockAndInsertIfThen(builder.CreateFreeze(condition), rest, false);
  builder.SetInsertPoint(end);
  Values values = body();
  builder.SetInsertPoint(rest);
  for (Value*& value : values) {
    PHINode* merged = builder.CreatePHI(value->getType(), 2);
    merged->addIncoming(Constant::getNullValue(value->getType()), before);
    merged->addIncoming(value, end->getParent());
    value = merged;
  }
  return values;
}

Values wordsOf(IRBuilder<>& builder, Value* value, unsigned size) {
  Type* type = value->getType();
  if (type->isPointerTy())
    value = builder.CreatePtrToInt(value, builder.getInt64Ty());
  else if (!type->isVectorTy() && type->isIntegerTy())
    value = builder.CreateZExt(value, builder.getIntNTy(8 * size));
  const unsigned piece = std::min(4U, 1U << countr_zero(size)), perWord = 4 / piece;
  value = builder.CreateBitCast(value, FixedVectorType::get(builder.getIntNTy(8 * piece), size / piece));
  Values words(divideCeil(size, 4), builder.getInt32(0));
  for (unsigned index = 0; index < size / piece; ++index) {
    Value* bits = builder.CreateZExt(builder.CreateExtractElement(value, index), builder.getInt32Ty());
    Value*& word = words[index / perWord];
    word = builder.CreateOr(builder.CreateShl(bits, 8 * piece * (index % perWord)), word);
  }
  return words;
}

Site describe(Instruction& access) {
  const unsigned space = (*addressUse(access))->getType()->getPointerAddressSpace();
  const auto* update = dyn_cast<AtomicRMWInst>(&access);
  const bool replaces = update && update->getOperation() == AtomicRMWInst::Xchg && update->use_empty();
  const auto* store = access.hasOneUse() ? dyn_cast<StoreInst>(access.user_back()) : nullptr;
  return {.action = isa<LoadInst>(access) ? access.isAtomic() ? Action::AtomicRead : Action::Read
                    : access.isAtomic()   ? Action::AtomicWrite
                                          : Action::Write,
          .space = space == ir::ThreadSpace        ? Space::Thread
                   : space == ir::ThreadgroupSpace ? Space::Threadgroup
                                                   : Space::Device,
          .size = uint32_t(access.getDataLayout().getTypeStoreSize(accessedType(access))),
          .isCopy = store && store->getValueOperand() == &access && access.getType()->isIntOrIntVectorTy(32),
          .usesContent = !isa<StoreInst>(access) && !replaces,
          .givesContent = !access.use_empty()};
}

unsigned partsOf(const Type* type) { return std::min(elementsOf(type), token::maxParts); }

class Instrumenter {
public:
  Instrumenter(Function& function, const PreparedKernel& kernel, const ir::Library& library)
      : function_(function), kernel_(kernel), sites_(function, kernel, library), provenance_(function, sites_),
        builder_(function.getContext()) {}

  Sites run(ArrayRef<Instruction*> instructions) {
    const DominatorTree tree(function_);
    SmallVector<Instruction*> sources;
    for (Instruction* instruction : instructions)
      if (addressUse(*instruction) && plan(*instruction, tree).site.parts != 0) sources.push_back(instruction);
    taint_.emplace(sources);
    declareThreadgroupMemory(*instructions.front());
    for (Instruction* instruction : instructions) {
      builder_.SetInsertPoint(instruction);
      visit(*instruction);
    }
    taint_->finish();
    return sites_.sites();
  }

private:
  enum class Care {
    None,      // it is in bounds, and no other thread can write there
    Parameter, // it is within a constant reference, whose length the encoder checks, and which reads as zeros if
               // unbound
    Full,
  };

  struct Plan {
    Site site;
    Provenance provenance;
    Care care = Care::None;
    bool surelyFits = false;
  };

  const ir::Argument* argumentOf(uint32_t object) const {
    const uint32_t index = object - firstArgumentObject;
    return index < kernel_.arguments.size() ? &kernel_.arguments[index] : nullptr;
  }

  // Null where only the dispatch tells.
  const Object* variableOf(uint32_t object) const {
    const bool isVariable = object != varyingObject && object >= firstArgumentObject + kernel_.arguments.size();
    return isVariable ? &sites_.sites().objects[object] : nullptr;
  }

  const Plan& plan(Instruction& access, const DominatorTree& tree) {
    Plan& plan = plans_[&access];
    Value* pointer = *addressUse(access);
    if (any_of(objectsOf(pointer), [](const Value* object) { return opOf(object) == Op::LogBuffer; })) return plan;
    plan = {describe(access), provenance_.of(pointer), Care::Full};
    Site& site = plan.site;
    const auto* object = dyn_cast<ConstantInt>(plan.provenance.object);
    site.object = object ? object->getZExtValue() : varyingObject;
    if (object && site.object != unknownObject) site.space = sites_.sites().objects[site.object].space;
    const auto isWithin = [&](uint64_t size) {
      return size >= site.size &&
             computeKnownBits(plan.provenance.offset, function_.getDataLayout()).getMaxValue().ule(size - site.size);
    };

    const ir::Argument* argument = argumentOf(site.object);
    auto* offset = dyn_cast<ConstantInt>(plan.provenance.offset);
    if (const Object* variable = variableOf(site.object)) {
      plan.surelyFits = isWithin(variable->size);
    } else if (argument && argument->kind == ir::ArgumentKind::ConstantBuffer && argument->isReference && offset &&
               site.action == Action::Read && isWithin(argument->dataSize)) {
      auto& earlier = parameterReads_[{site.object, offset->getZExtValue(), site.size}];
      const bool isRepeat = any_of(earlier, [&](Instruction* read) { return tree.dominates(read, &access); });
      if (!isRepeat) earlier.push_back(&access);
      plan.care = isRepeat ? Care::None : Care::Parameter;
    }
    if (site.space == Space::Thread && (plan.surelyFits || site.object == unknownObject)) plan.care = Care::None;
    if (plan.care == Care::Full && site.action == Action::Read) site.parts = partsOf(access.getType());
    return plan;
  }

  // This also lets LLVM see that the host can reach the memory.
  void declareThreadgroupMemory(Instruction& start) {
    Values objects;
    for (GlobalVariable& variable : function_.getParent()->globals()) objects.push_back(&variable);
    append_range(objects, make_pointer_range(function_.args()));
    erase_if(objects,
             [](Value* object) { return object->getType()->getPointerAddressSpace() != ir::ThreadgroupSpace; });
    if (objects.empty()) return;
    builder_.SetInsertPoint(&start);
    when(builder_, builder_.CreateIsNull(builtin(ir::Builtin::SimdgroupIndexInThreadgroup)), [&] {
      for (Value* object : objects)
        sites_.raise(builder_, {.action = Action::Declare, .object = sites_.objectOf(*object)},
                     builder_.CreatePtrToInt(object, builder_.getInt64Ty()));
      return Values{};
    });
  }

  Value* builtin(ir::Builtin which) {
    return createOp(builder_, Op::Builtin, builder_.getInt32Ty(),
                    {builder_.getInt32(uint32_t(which)), builder_.getInt32(0)});
  }

  void raiseWhen(Value* condition, Action action, ArrayRef<Value*> operands = {}) {
    when(builder_, condition, [&] {
      sites_.raise(builder_, {action}, operands);
      return Values{};
    });
  }

  // The value decides what the kernel does.
  void require(Value* value) {
    Value* token = taint_->ofWhole(builder_, value);
    if (!isa<Constant>(token)) raiseWhen(builder_.CreateIsNotNull(token), Action::Use, token);
  }

  void visit(Instruction& instruction) {
    if (addressUse(instruction)) return visitAccess(instruction, plans_.at(&instruction));
    const Op op = opOf(&instruction);
    if (op == Op::ThreadgroupBarrier || op == Op::SimdgroupBarrier) {
      sites_.raise(builder_, {op == Op::ThreadgroupBarrier ? Action::ThreadgroupBarrier : Action::SimdgroupBarrier},
                   instruction.getOperand(0));
    } else if (isa<FenceInst>(instruction)) {
      sites_.raise(builder_, {Action::Fence});
    } else if (isa<BranchInst, SwitchInst>(instruction)) {
      require(instruction.getOperand(0));
    } else if (op == Op::Shuffle) {
      Value* active = createOp(builder_, Op::Ballot, builder_.getInt32Ty(), builder_.getTrue());
      Value* source = builder_.CreateAnd(instruction.getOperand(1), ir::simdWidth - 1);
      raiseWhen(builder_.CreateIsNull(builder_.CreateAnd(builder_.CreateLShr(active, source), 1)), Action::Shuffle);
    }
    taint_->propagate(instruction);
  }

  Value* fits(const Plan& plan) {
    if (plan.surelyFits) return builder_.getTrue();
    const auto [object, offset] = plan.provenance;
    const uint64_t overhang = plan.site.size - 1;
    if (const Object* variable = variableOf(plan.site.object))
      return builder_.CreateICmpULT(offset, builder_.getInt64(std::max(variable->size, overhang) - overhang));
    Value* room = builder_.CreateBinaryIntrinsic(
        Intrinsic::usub_sat, sites_.bound(builder_, object, offsetof(Bounds, size)), builder_.getInt64(overhang));
    return builder_.CreateICmpULT(builder_.CreateAdd(offset, sites_.bound(builder_, object, offsetof(Bounds, before))),
                                  room);
  }

  Value* raiseAccess(const Plan& plan, Value* fits, const Values& more = {}) {
    Values operands{plan.provenance.offset};
    if (plan.site.object == varyingObject) operands.push_back(plan.provenance.object);
    operands.append(more);
    return sites_.raise(builder_, plan.site, operands, builder_.CreateNot(fits));
  }

  // Returns the token that the host gives.
  Value* announce(const Plan& plan, Value* fits) {
    Value* isWanted = builder_.CreateNot(fits);
    if (plan.site.space == Space::Threadgroup || (plan.site.space == Space::Device && plan.site.action != Action::Read))
      isWanted = builder_.getTrue();
    else if (plan.site.space == Space::Device)
      isWanted = builder_.CreateOr(isWanted, builder_.CreateIsNotNull(sites_.bound(builder_, plan.provenance.object,
                                                                                   offsetof(Bounds, isWatched))));
    return when(builder_, isWanted, [&] { return Values{raiseAccess(plan, fits)}; })[0];
  }

  // The host compares the value with what is there and stores it in one step, which no other thread can come between.
  void handOverStore(StoreInst& store, Plan plan) {
    Value* value = store.getValueOperand();
    Values operands = wordsOf(builder_, value, plan.site.size);
    const Tokens tokens = reshape(builder_, taint_->of(value), partsOf(value->getType()));
    if (!all_of(tokens, IsaPred<Constant>)) {
      plan.site.parts = tokens.size();
      operands.append(tokens);
    }
    raiseAccess(plan, fits(plan), operands);
    store.eraseFromParent();
  }

  void visitAccess(Instruction& access, const Plan& plan) {
    const Site& site = plan.site;
    Value* address = *addressUse(access);
    if (plan.care == Care::Parameter) return (void)announce(plan, fits(plan));
    if (plan.care == Care::Full && site.action != Action::Read)
      for (Value* operand : access.operands())
        if (operand == address || access.isAtomic()) require(operand);
    if (plan.care == Care::Full && site.action == Action::Write && site.space != Space::Thread)
      return handOverStore(cast<StoreInst>(access), plan);

    Value* isMade = plan.care == Care::Full ? fits(plan) : builder_.getTrue();
    Value* given = plan.care == Care::Full ? announce(plan, isMade) : nullptr;
    Values results = when(builder_, isMade, [&] {
      Values values = taint_->mirror(builder_, access, plan.provenance.offset);
      Instruction* copy = builder_.Insert(access.clone());
      if (!access.use_empty()) values.push_back(copy);
      return values;
    });
    if (!access.use_empty()) {
      Value* result = results.pop_back_val();
      results.resize(elementsOf(access.getType()), builder_.getInt32(0));
      // What is read from a doubtful address is doubtful.
      if (site.action == Action::Read) taintLoad(results, taint_->ofWhole(builder_, address), given, site.parts);
      taint_->set(result, results);
      access.replaceAllUsesWith(result);
    }
    access.eraseFromParent();
  }

  void taintLoad(Tokens& tokens, Value* ofAddress, Value* given, unsigned parts) {
    Tokens pieces(std::max(parts, 1U), given ? given : builder_.getInt32(0));
    for (unsigned part = 0; parts > 1 && part < parts; ++part) {
      Value* isAffected = builder_.CreateIsNotNull(builder_.CreateAnd(given, 1U << (token::partsShift + part)));
      pieces[part] = builder_.CreateSelect(isAffected, given, builder_.getInt32(0));
    }
    for (auto [token, piece] : zip_equal(tokens, reshape(builder_, pieces, tokens.size())))
      token = join(builder_, join(builder_, token, piece), ofAddress);
  }

  Function& function_;
  const PreparedKernel& kernel_;
  SiteBuilder sites_;
  ProvenanceFinder provenance_;
  std::optional<Taint> taint_;
  IRBuilder<> builder_;
  DenseMap<Instruction*, Plan> plans_;
  std::map<std::array<uint64_t, 3>, SmallVector<Instruction*, 2>> parameterReads_;
};

} // namespace

std::string instrument(Function& function, const PreparedKernel& kernel, const ir::Library& library) {
  EliminateUnreachableBlocks(function);
  // The kernel's own instructions, definitions first. Its variables go before them, since blocks will be split.
  SmallVector<Instruction*> own;
  for (BasicBlock* block : ReversePostOrderTraversal<Function*>(&function))
    for (Instruction& instruction : make_early_inc_range(*block))
      if (isa<AllocaInst>(instruction))
        instruction.moveBefore(function.getEntryBlock().begin());
      else
        own.push_back(&instruction);
  const Sites sites = Instrumenter(function, kernel, library).run(own);
  splitAggregates(function);
  return encode(sites);
}

} // namespace metalloid::check
