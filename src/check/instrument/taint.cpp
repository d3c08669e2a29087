#include "check/instrument/taint.hpp"

#include "check/sites.hpp"
#include "passes/fragment_products.hpp"
#include "passes/lockstep/expand_simd.hpp"
#include "passes/primitives.hpp"

#include <llvm/Analysis/ValueTracking.h>
#include <llvm/Support/KnownBits.h>

using namespace llvm;
using namespace metalloid::passes;

namespace metalloid::check {
namespace {

bool isClean(const Value* label) { return isa<Constant>(label); }

uint64_t sizeOf(const Instruction& access, Type* type) { return access.getDataLayout().getTypeStoreSize(type); }

Value* element(IRBuilder<>& builder, Value* value, unsigned index) {
  return builder.CreateFreeze(value->getType()->isVectorTy() ? builder.CreateExtractElement(value, index) : value);
}

// The bits in which the lanes that share a matrix's row differ, and those that share its column.
constexpr unsigned rowLaneBits[] = {ir::matrixLane(0, 2), ir::matrixLane(0, 4)};
constexpr unsigned columnLaneBits[] = {ir::matrixLane(1, 0), ir::matrixLane(2, 0), ir::matrixLane(4, 0)};

// Joins the labels of the lanes whose indices differ only in these bits.
Value* joinAcross(IRBuilder<>& builder, Value* label, ArrayRef<unsigned> bits) {
  if (isClean(label)) return label;
  Value* lane = createOp(builder, Op::Lane, builder.getInt32Ty());
  for (const unsigned bit : bits)
    label = join(builder, label, createShuffle(builder, label, builder.CreateXor(lane, bit)));
  return label;
}

// Gives each element of a fragment the labels of its whole row, or of its whole column, after any transposition.
Labels spreadOverLines(IRBuilder<>& builder, const Labels& fragment, bool isRow, bool isTransposed) {
  constexpr unsigned run = ir::fragmentElements / 2;
  const bool isStoredRow = isRow != isTransposed;
  Labels lines(ir::fragmentElements);
  if (isStoredRow)
    for (auto [i, label] : enumerate(reshape(builder, fragment, 2)))
      std::fill_n(&lines[i * run], run, joinAcross(builder, label, rowLaneBits));
  else
    for (unsigned i = 0; i < run; ++i)
      lines[i] = lines[i + run] = joinAcross(builder, join(builder, fragment[i], fragment[i + run]), columnLaneBits);
  if (!isTransposed || all_of(lines, isClean)) return lines;
  Labels turned;
  for (unsigned i = 0; i < ir::fragmentElements; ++i) {
    const unsigned first = isRow ? i / run * run : i % run;
    turned.push_back(first < i ? turned[first]
                               : gatherFromFragment(
                                     builder, lines,
                                     [&](unsigned lane) {
                                       const Cell own = fragmentCell(lane, i);
                                       return Cell{own.column, own.row};
                                     }));
  }
  return turned;
}

Value* isAt(IRBuilder<>& builder, Value* position, unsigned index) {
  return builder.CreateFreeze(builder.CreateICmpEQ(position, ConstantInt::get(position->getType(), index)));
}

Value* choose(IRBuilder<>& builder, Value* condition, Value* a, Value* b) {
  return a == b ? a : builder.CreateSelect(condition, a, b);
}

// A number whose lowest bit divides the offset of every pointer into the variable. What an access says of its own
// alignment may be untrue after a cast.
uint64_t stepsIn(AllocaInst& variable) {
  const DataLayout& layout = variable.getDataLayout();
  uint64_t steps = 0;
  SmallSetVector<Value*, 16> pointers;
  pointers.insert(&variable);
  for (size_t next = 0; next < pointers.size(); ++next) {
    for (User* user : pointers[next]->users())
      if (isa<GetElementPtrInst, PHINode, SelectInst>(user)) pointers.insert(user);
    SmallMapVector<Value*, APInt, 4> terms;
    APInt constant(64, 0);
    if (auto* address = dyn_cast<GEPOperator>(pointers[next])) address->collectOffset(layout, 64, terms, constant);
    steps |= constant.getZExtValue();
    for (auto& [index, scale] : terms)
      steps |= scale.getZExtValue() << std::min(computeKnownBits(index, layout).countMinTrailingZeros(), 8U);
  }
  return steps;
}

} // namespace

unsigned elementsOf(const Type* type) {
  const auto* vector = dyn_cast<FixedVectorType>(type);
  return vector ? vector->getNumElements() : 1;
}

unsigned partsOf(const Type* type) { return std::min(elementsOf(type), label::maxParts); }

Value* join(IRBuilder<>& builder, Value* a, Value* b) {
  if (isClean(a) || a == b) return b;
  return isClean(b) ? a : builder.CreateBinaryIntrinsic(Intrinsic::umax, a, b);
}

Labels reshape(IRBuilder<>& builder, const Labels& labels, unsigned count) {
  Labels result(count, builder.getInt32(0));
  for (auto [piece, label] : enumerate(result))
    for (size_t from = piece * labels.size() / count; from * count < (piece + 1) * labels.size(); ++from)
      label = join(builder, label, labels[from]);
  return result;
}

Taint::Taint(ArrayRef<Instruction*> sources) : reached_(sources.begin(), sources.end()) {
  for (size_t index = 0; index < reached_.size(); ++index) // NOLINT(modernize-loop-convert): it grows
    reach(reached_[index]);
}

void Taint::reach(Value* value) {
  if (auto* variable = dyn_cast<AllocaInst>(value)) return reachVariable(*variable);
  for (User* user : value->users()) {
    auto* store = dyn_cast<StoreInst>(user);
    if (!user->getType()->isVoidTy()) reached_.insert(user);
    if (!store || store->getValueOperand() != value || store->getPointerAddressSpace() != ir::ThreadSpace) continue;
    for (const Value* object : objectsOf(store->getPointerOperand()))
      if (isa<AllocaInst>(object)) reached_.insert(const_cast<Value*>(object));
  }
}

void Taint::reachVariable(AllocaInst& variable) {
  const SmallVector<Instruction*> accesses = accessesOf(variable);
  if (accesses.empty()) return;
  uint64_t sizes = stepsIn(variable);
  for (Instruction* access : accesses) sizes |= sizeOf(*access, getLoadStoreType(access)->getScalarType());
  const unsigned granule = 1U << countr_zero(sizes);
  const uint64_t count = divideCeil(variable.getAllocationSize(variable.getDataLayout())->getFixedValue(), granule);
  IRBuilder<> builder(&variable);
  AllocaInst* labels = builder.CreateAlloca(ArrayType::get(builder.getInt32Ty(), count));
  builder.SetInsertPoint(variable.getParent()->getFirstNonPHIOrDbgOrAlloca());
  builder.CreateMemSet(labels, builder.getInt8(0), 4 * count, Align(4));
  for (Instruction* access : accesses) {
    mirrors_[access] = {labels, granule};
    if (isa<LoadInst>(access)) reached_.insert(access);
  }
}

Labels Taint::mirror(IRBuilder<>& builder, Instruction& access, Value* offset) {
  Type* type = accessedType(access);
  const auto found = mirrors_.find(&access);
  if (found == mirrors_.end()) return {};
  const auto [memory, granule] = found->second;
  Value* first = builder.CreateGEP(builder.getInt32Ty(), memory, builder.CreateLShr(offset, countr_zero(granule)));
  const auto slot = [&](unsigned index) { return builder.CreateConstGEP1_32(builder.getInt32Ty(), first, index); };
  const unsigned count = sizeOf(access, type) / granule;
  if (isa<StoreInst>(access)) {
    for (auto [index, label] : enumerate(reshape(builder, of(access.getOperand(0)), count)))
      builder.CreateStore(label, slot(index));
    return {};
  }
  Labels labels;
  for (unsigned index = 0; index < count; ++index)
    labels.push_back(builder.CreateLoad(builder.getInt32Ty(), slot(index)));
  return reshape(builder, labels, elementsOf(type));
}

Labels Taint::of(Value* value) const {
  if (const auto found = labels_.find(value); found != labels_.end()) return found->second;
  Labels clean(elementsOf(value->getType()), ConstantInt::get(Type::getInt32Ty(value->getContext()), 0));
  return clean;
}

Value* Taint::ofWhole(IRBuilder<>& builder, Value* value) const { return reshape(builder, of(value), 1)[0]; }

void Taint::propagate(Instruction& instruction) {
  if (!reached_.contains(&instruction) || isa<AllocaInst>(instruction)) return;
  IRBuilder<> builder(&instruction);
  set(&instruction, compute(builder, instruction));
  if (auto* phi = dyn_cast<PHINode>(&instruction)) phis_.push_back(phi);
}

void Taint::finish() {
  for (PHINode* phi : phis_)
    for (auto [value, block] : zip_equal(phi->incoming_values(), phi->blocks()))
      for (auto [merged, label] : zip_equal(of(phi), of(value))) cast<PHINode>(merged)->addIncoming(label, block);
}

Labels Taint::compute(IRBuilder<>& builder, Instruction& instruction) const {
  const auto operand = [&](unsigned index) { return of(instruction.getOperand(index)); };
  const auto position = [&](unsigned index) { return dyn_cast<ConstantInt>(instruction.getOperand(index)); };
  const unsigned count = elementsOf(instruction.getType());
  Labels result(count, builder.getInt32(0));
  if (isa<PHINode>(instruction)) {
    for (Value*& label : result) label = builder.CreatePHI(builder.getInt32Ty(), 2);
  } else if (isCollective(opOf(&instruction))) {
    result = ofLaneFunction(builder, cast<CallInst>(instruction));
  } else if (isa<SelectInst>(instruction)) {
    const Labels choice = reshape(builder, operand(0), count), a = operand(1), b = operand(2);
    for (auto [i, label] : enumerate(result))
      label = join(builder, choice[i], choose(builder, element(builder, instruction.getOperand(0), i), a[i], b[i]));
  } else if (isa<ExtractElementInst>(instruction) && position(1)) {
    const Labels all = operand(0);
    result[0] = all[position(1)->getZExtValue() % all.size()];
  } else if (isa<InsertElementInst>(instruction) && position(2)) {
    result = operand(0);
    result[position(2)->getZExtValue() % count] = operand(1)[0];
  } else if (isa<ExtractElementInst>(instruction)) {
    const Labels all = operand(0);
    Value* chosen = all[0];
    for (unsigned i = 1; i < all.size(); ++i)
      chosen = choose(builder, isAt(builder, instruction.getOperand(1), i), all[i], chosen);
    result[0] = join(builder, chosen, operand(1)[0]);
  } else if (isa<InsertElementInst>(instruction)) {
    result = operand(0);
    for (auto [i, label] : enumerate(result))
      label = join(builder, choose(builder, isAt(builder, instruction.getOperand(2), i), operand(1)[0], label),
                   operand(2)[0]);
  } else if (isa<BitCastInst>(instruction)) {
    // A cast to wider elements and back loses nothing.
    Value* source = &instruction;
    while (auto* cast = dyn_cast<BitCastInst>(source)) source = cast->getOperand(0);
    result = reshape(builder, of(source), count);
  } else if (auto* shuffle = dyn_cast<ShuffleVectorInst>(&instruction)) {
    Labels both = operand(0);
    both.append(operand(1));
    for (auto [label, from] : zip_equal(result, shuffle->getShuffleMask()))
      if (from >= 0) label = both[from];
  } else if (is_contained({Instruction::And, Instruction::Or, Instruction::Mul}, instruction.getOpcode())) {
    result = ofMasking(builder, instruction);
  } else {
    for (Value* input : instruction.operands())
      for (auto [label, more] : zip_equal(result, reshape(builder, of(input), count)))
        label = join(builder, label, more);
  }
  return result;
}

// One defined operand can settle the result, whatever the other is.
Labels Taint::ofMasking(IRBuilder<>& builder, Instruction& operation) const {
  Type* type = operation.getType()->getScalarType();
  Value* settling =
      operation.getOpcode() == Instruction::Or ? Constant::getAllOnesValue(type) : Constant::getNullValue(type);
  const std::array operands{of(operation.getOperand(0)), of(operation.getOperand(1))};
  Labels result;
  for (unsigned index = 0; index < operands[0].size(); ++index) {
    Value* label = join(builder, operands[0][index], operands[1][index]);
    for (unsigned side = 0; side < 2; ++side) {
      if (isClean(operands[1 - side][index])) continue;
      Value* settles = builder.CreateICmpEQ(element(builder, operation.getOperand(side), index), settling);
      label = builder.CreateSelect(builder.CreateAnd(settles, builder.CreateIsNull(operands[side][index])),
                                   builder.getInt32(0), label);
    }
    result.push_back(label);
  }
  return result;
}

Labels Taint::ofLaneFunction(IRBuilder<>& builder, CallInst& call) const {
  const auto operand = [&](unsigned index) { return of(call.getArgOperand(index))[0]; };
  const Op op = opOf(&call);
  if (op == Op::Shuffle) return {join(builder, createShuffle(builder, operand(0), call.getArgOperand(1)), operand(1))};
  if (op == Op::MatrixMultiply) {
    // An element of the product depends on one row of the first factor and one column of the second.
    Value* row = joinAcross(builder, join(builder, operand(0), operand(1)), rowLaneBits);
    Labels result;
    for (unsigned which = 0; which < 2; ++which) {
      Value* column = joinAcross(builder, operand(2 + which), columnLaneBits);
      result.push_back(join(builder, join(builder, row, column), operand(4 + which)));
    }
    return result;
  }
  if (op == Op::FragmentMultiply) {
    const Labels rows = spreadOverLines(builder, of(call.getArgOperand(ir::LeftFragment)), /*isRow=*/true,
                                        constantOperand(call, ir::TransposesLeft));
    const Labels columns = spreadOverLines(builder, of(call.getArgOperand(ir::RightFragment)), /*isRow=*/false,
                                           constantOperand(call, ir::TransposesRight));
    Labels result = of(call.getArgOperand(ir::AddedFragment));
    for (auto [label, row, column] : zip_equal(result, rows, columns))
      label = join(builder, join(builder, row, column), label);
    return result;
  }
  const bool isBallot = op == Op::Ballot;
  return {createOp(builder, isBallot ? Op::Reduce : op, builder.getInt32Ty(),
                   {operand(0), builder.getInt32(uint32_t(ir::Reduction::UMax)),
                    isBallot ? builder.getInt32(ir::simdWidth) : call.getArgOperand(2)})};
}

} // namespace metalloid::check
