#include "cpu/codegen/merge_accesses.hpp"

#include "cpu/codegen/address_form.hpp"
#include "cpu/codegen/spans.hpp"
#include "passes/analysis/lane_count.hpp"
#include "passes/primitives.hpp"

#include <list>
#include <numeric>

using namespace llvm;
using namespace metalloid::passes;

namespace metalloid::cpu {
namespace {

constexpr int64_t wordSize = 4, maxGap = 12, maxSize = 128;
// These bound the time that a long block takes.
constexpr size_t maxOpenGroups = 32, maxMembers = 128;

struct Member {
  Member(Instruction& access, unsigned order)
      : access(&access), order(order), form(access), objects(objectsOf(getLoadStorePointerOperand(&access))),
        size(int64_t(access.getDataLayout().getTypeStoreSize(getLoadStoreType(&access)))) {}

  int64_t begin() const { return form.constant; }
  int64_t end() const { return begin() + size; }
  bool isStore() const { return isa<StoreInst>(access); }
  bool isInvariant() const { return access->hasMetadata(LLVMContext::MD_invariant_load); }

  Instruction* access;
  unsigned order; // in the function
  AddressForm form;
  SmallVector<const Value*, 2> objects;
  int64_t size;
};

// Loads or stores whose addresses differ by constants, and which may all move to the first load or the last store.
using Group = SmallVector<Member, 0>;

Value* extract(IRBuilder<>& builder, Value* words, const Member& member, int64_t at) {
  Type* type = member.access->getType();
  if (member.size < wordSize) {
    Value* word = builder.CreateLShr(builder.CreateExtractElement(words, at / wordSize), at % wordSize * 8);
    return builder.CreateBitCast(builder.CreateTrunc(word, builder.getIntNTy(8 * member.size)), type);
  }
  if (member.size == wordSize) return builder.CreateBitCast(builder.CreateExtractElement(words, at / wordSize), type);
  Value* own = PoisonValue::get(FixedVectorType::get(builder.getInt32Ty(), member.size / wordSize));
  for (const int64_t index : seq(member.size / wordSize))
    own = builder.CreateInsertElement(own, builder.CreateExtractElement(words, at / wordSize + index), index);
  return builder.CreateBitCast(own, type);
}

// Adds the stored value to the units that it lies in.
void deposit(IRBuilder<>& builder, MutableArrayRef<Value*> units, int64_t unitSize, const Member& member, int64_t at) {
  Type* unit = builder.getIntNTy(8 * unitSize);
  Value* value = member.access->getOperand(0);
  if (member.size > unitSize) {
    value = builder.CreateBitCast(value, FixedVectorType::get(unit, member.size / unitSize));
    for (const int64_t index : seq(member.size / unitSize))
      units[at / unitSize + index] = builder.CreateExtractElement(value, index);
    return;
  }
  value = builder.CreateBitCast(value, builder.getIntNTy(8 * member.size));
  if (member.size < unitSize) value = builder.CreateZExt(builder.CreateFreeze(value), unit);
  Value*& whole = units[at / unitSize];
  whole = at % unitSize == 0 ? value : builder.CreateOr(whole, builder.CreateShl(value, at % unitSize * 8));
}

class Merger {
public:
  explicit Merger(Function& function)
      : structure_(function), uniformity_(structure_),
        patterns_(uniformity_, function.getDataLayout(), /*guesses=*/true), lanes_(laneCountOf(function)),
        multipliesMatrices_(!callsOf(function, Op::MatrixMultiply).empty()) {}

  void run() {
    for (BasicBlock* block : structure_.blocks()) {
      for (Instruction& instruction : *block) visit(instruction);
      closeIf([](const Group& group) { return !outlastsBlock(group.front()); });
    }
    closeIf([](const Group&) { return true; });
    // Only now, since the analyses do not know the new values.
    for (const Group& run : runs_) run.front().isStore() ? mergeStores(run) : mergeLoads(run);
    for (const Group& run : runs_)
      for (const Member& member : run) member.access->eraseFromParent();
  }

private:
  static bool outlastsBlock(const Member& member) { return member.isInvariant() && isa<Argument>(member.form.base); }

  // Whether the first may also read what the second does, though a lane may never get to that one. A read may go on
  // past a buffer's end, but not start before it.
  bool canReadAhead(const Member& first, const Member& later) const {
    const BasicBlock *from = first.access->getParent(), *to = later.access->getParent();
    if (from == to) return true;
    if (structure_.loopOf(from) != structure_.loopOf(to) || !structure_.dominators().dominates(from, to)) return false;
    uint64_t recordSize = 0;
    for (const AddressForm::Term& term : first.form.terms)
      recordSize = std::gcd(recordSize, AbsoluteValue(term.factor));
    return later.begin() >= first.begin() || (later.begin() >= 0 && uint64_t(first.begin()) < recordSize);
  }

  void closeIf(function_ref<bool(const Group&)> isDue) {
    open_.remove_if([&](Group& group) {
      if (!isDue(group)) return false;
      if (group.front().isStore()) noteWhereStoresEnd(group);
      findRuns(group);
      return true;
    });
  }

  // They may move down to the last of them, past the place that a later load would move up to.
  void noteWhereStoresEnd(const Group& group) {
    for (Member store : drop_end(group)) {
      store.order = group.back().order;
      stores_.insert(upper_bound(stores_, store, isEarlier), store);
    }
  }

  void visit(Instruction& instruction) {
    if (!instruction.mayReadOrWriteMemory()) return;
    if (!isa<LoadInst, StoreInst>(instruction) || instruction.isAtomic() || instruction.isVolatile())
      return closeIf([](const Group& group) { return !group.front().isInvariant(); });
    const Member member(instruction, visited_++);
    closeIf([&](const Group& group) {
      return group.front().isStore() && any_of(group, [&](const Member& store) { return mayOverlap(store, member); });
    });
    if (member.isStore()) stores_.push_back(member);
    if (!isMergeable(member)) return;
    const auto isAlike = [&](const Group& group) {
      const Member& first = group.front();
      return first.isStore() == member.isStore() && first.isInvariant() == member.isInvariant() &&
             first.form.differsByAConstant(member.form);
    };
    closeIf([&](const Group& group) {
      return isAlike(group) && (group.size() == maxMembers || !canReadAhead(group.front(), member) ||
                                (!member.isStore() && isOvertaken(group, member)));
    });
    if (const auto group = find_if(open_, isAlike); group != open_.end()) return group->push_back(member);
    if (open_.size() == maxOpenGroups) closeIf([&](const Group& group) { return &group == &open_.front(); });
    open_.push_back({member});
  }

  // Whether a store since the group's first load may have changed what this one reads.
  bool isOvertaken(const Group& group, const Member& load) const {
    if (load.isInvariant()) return false;
    for (auto [count, store] : enumerate(reverse(stores_))) {
      if (isEarlier(store, group.front())) break;
      if (count == maxMembers || mayOverlap(store, load)) return true;
    }
    return false;
  }

  // In the same lane, or in any two.
  bool mayOverlap(const Member& a, const Member& b) const {
    if (a.isInvariant() || b.isInvariant()) return false;
    if (areDistinct(a.objects, b.objects)) return false;
    if (!a.form.differsByAConstant(b.form)) return true;
    const auto stride = int64_t(a.form.laneStride(uniformity_));
    if (stride <= 0) return true;
    const int64_t distance = mod(b.begin() - a.begin(), stride);
    return distance < a.size || stride - distance < b.size;
  }

  bool isMergeable(const Member& member) {
    Type* type = getLoadStoreType(member.access);
    Value* pointer = getLoadStorePointerOperand(member.access);
    if (!uniformity_.varies(pointer) || pointer->getType()->getPointerAddressSpace() == ir::ThreadSpace ||
        type->getPrimitiveSizeInBits() != uint64_t(8 * member.size) || (member.size > 2 && member.size % wordSize != 0))
      return false;
    // These are likely to be of a matrix, whose rows are best moved whole.
    if (multipliesMatrices_ && type->isVectorTy() && cast<FixedVectorType>(type)->getNumElements() == 2) return false;
    const Spans spans = findSpans(patterns_.of(pointer), lanes_, member.size, 1);
    return spans.all.empty() || spans.isSparse();
  }

  void findRuns(Group& group) {
    sort(group, [](const Member& a, const Member& b) {
      return std::pair(a.begin(), a.order) < std::pair(b.begin(), b.order);
    });
    const bool isStore = group.front().isStore();
    for (ArrayRef<Member> rest = group; !rest.empty();) {
      const int64_t begin = rest.front().begin();
      int64_t end = rest.front().end();
      size_t count = 1;
      for (; count < rest.size(); ++count) {
        const Member& next = rest[count];
        if (next.begin() > end + (isStore ? 0 : maxGap) || next.end() > begin + maxSize ||
            (next.begin() - begin) % std::min(next.size, wordSize) != 0)
          break;
        end = std::max(end, next.end());
      }
      const ArrayRef<Member> run = rest.take_front(count);
      rest = rest.drop_front(count);
      const Member& first = *min_element(run, isEarlier);
      if (!all_of(run, [&](const Member& member) { return canReadAhead(first, member); })) continue;
      if (count > 1 && (isStore ? areLanesApart(run.front(), end - begin) : fillsWords(run.front(), end - begin)))
        runs_.emplace_back(run);
    }
  }

  // Otherwise one lane's later store would have to win over another's earlier one.
  bool areLanesApart(const Member& first, int64_t size) const {
    return first.form.laneStride(uniformity_) >= uint64_t(size);
  }

  bool fillsWords(const Member& first, int64_t size) {
    Value* pointer = getLoadStorePointerOperand(first.access);
    if (size % wordSize == 0) return true;
    return mayReadPast(pointer) &&
           (size > wordSize || findSpans(patterns_.of(pointer), lanes_, first.size, 1).all.empty());
  }

  static int64_t sizeOf(const Group& run) {
    return std::ranges::max(run, {}, &Member::end).end() - run.front().begin();
  }
  static bool isEarlier(const Member& a, const Member& b) { return a.order < b.order; }

  // The run's start, from the address of one of its members.
  static std::pair<Value*, Align> startOf(IRBuilder<>& builder, const Group& run, const Member& member) {
    const int64_t distance = member.begin() - run.front().begin();
    return {createDisplaced(builder, getLoadStorePointerOperand(member.access), -distance),
            commonAlignment(getLoadStoreAlignment(member.access), distance)};
  }

  static void mergeLoads(const Group& run) {
    const Member& first = *min_element(run, isEarlier);
    IRBuilder<> builder(first.access);
    const auto [start, alignment] = startOf(builder, run, first);
    LoadInst* words = builder.CreateAlignedLoad(
        FixedVectorType::get(builder.getInt32Ty(), divideCeil(sizeOf(run), wordSize)), start, alignment);
    if (first.isInvariant()) markInvariant(*words);
    for (const Member& member : run) {
      builder.SetInsertPoint(member.access);
      member.access->replaceAllUsesWith(extract(builder, words, member, member.begin() - run.front().begin()));
    }
  }

  static void mergeStores(const Group& run) {
    const Member& last = *max_element(run, isEarlier);
    IRBuilder<> builder(last.access);
    const int64_t size = sizeOf(run), unitSize = int64_t(MinAlign(size, wordSize));
    SmallVector<Value*> units(size / unitSize);
    for (const Member& member : run) deposit(builder, units, unitSize, member, member.begin() - run.front().begin());
    Value* all = PoisonValue::get(FixedVectorType::get(units[0]->getType(), units.size()));
    for (auto [index, unit] : enumerate(units)) all = builder.CreateInsertElement(all, unit, index);
    const auto [start, alignment] = startOf(builder, run, last);
    builder.CreateAlignedStore(all, start, alignment);
  }

  Structure structure_;
  Uniformity uniformity_;
  LanePatterns patterns_;
  unsigned lanes_;
  bool multipliesMatrices_;
  unsigned visited_ = 0;
  std::list<Group> open_;
  SmallVector<Member, 0> stores_;
  SmallVector<Group, 0> runs_;
};

} // namespace

void mergeAccesses(Function& function) { Merger(function).run(); }

} // namespace metalloid::cpu
