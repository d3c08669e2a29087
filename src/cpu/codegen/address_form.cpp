#include "cpu/codegen/address_form.hpp"

#include "cpu/codegen/addresses.hpp"
#include "passes/analysis/lane_pattern.hpp"
#include "passes/primitives.hpp"

#include <llvm/Analysis/AliasAnalysis.h>
#include <llvm/IR/PatternMatch.h>

#include <numeric>

using namespace llvm;
using namespace llvm::PatternMatch;

namespace metalloid::cpu {
namespace {

constexpr unsigned maxDepth = 8;

// Under an extension, only arithmetic that does not overflow may be taken apart.
enum class Extension { None, Signed, Unsigned };

bool keepsValue(const Value* value, Extension extension) {
  const auto* operation = dyn_cast<OverflowingBinaryOperator>(value);
  if (!operation || extension == Extension::None) return true;
  return extension == Extension::Signed ? operation->hasNoSignedWrap() : operation->hasNoUnsignedWrap();
}

void addTerm(AddressForm& form, Value* value, uint64_t factor, Extension extension, unsigned depth = 0) {
  const auto number = [&](const APInt* constant) {
    return extension == Extension::Unsigned ? constant->getZExtValue() : uint64_t(constant->getSExtValue());
  };
  const auto add = [&](Value* part, uint64_t times) { addTerm(form, part, factor * times, extension, depth + 1); };
  Value *a = nullptr, *b = nullptr;
  const APInt* constant = nullptr;
  if (match(value, m_APInt(constant))) {
    form.constant = int64_t(form.constant + factor * number(constant));
    return;
  }
  if (depth < maxDepth && keepsValue(value, extension)) {
    if (match(value, m_AddLike(m_Value(a), m_Value(b))) || match(value, m_Sub(m_Value(a), m_Value(b)))) {
      add(a, 1);
      return add(b, isa<SubOperator>(value) ? -1 : 1);
    }
    if (match(value, m_Mul(m_Value(a), m_APInt(constant)))) return add(a, number(constant));
    if (match(value, m_Shl(m_Value(a), m_APInt(constant))) && constant->ult(32))
      return add(a, uint64_t(1) << constant->getZExtValue());
    if (match(value, m_ZExt(m_Value(a)))) return addTerm(form, a, factor, Extension::Unsigned, depth + 1);
    if (match(value, m_SExt(m_Value(a))) && extension != Extension::Unsigned)
      return addTerm(form, a, factor, Extension::Signed, depth + 1);
  }
  const bool isUnsigned = extension == Extension::Unsigned;
  auto* same =
      find_if(form.terms, [&](const auto& term) { return term.value == value && term.isUnsigned == isUnsigned; });
  if (same == form.terms.end())
    form.terms.push_back({value, isUnsigned, int64_t(factor)});
  else
    same->factor = int64_t(same->factor + factor);
}

} // namespace

AddressForm::AddressForm(Instruction& access) : base(getLoadStorePointerOperand(&access)) {
  if (const auto [start, offset] = baseAndOffset(base); start) {
    base = start;
    isNarrow = true;
    addTerm(*this, offset, 1, Extension::None);
    constant = int32_t(constant);
    for (Term& term : terms) term.factor = int32_t(term.factor);
  }
  while (auto* address = dyn_cast<GEPOperator>(base)) {
    SmallMapVector<Value*, APInt, 4> indices;
    APInt bytes(64, 0);
    if (!address->collectOffset(access.getDataLayout(), 64, indices, bytes)) break;
    constant = int64_t(constant + bytes.getZExtValue());
    for (auto& [index, scale] : indices)
      addTerm(*this, index, scale.getZExtValue(),
              index->getType()->isIntegerTy(64) ? Extension::None : Extension::Signed);
    base = address->getPointerOperand();
  }
}

bool AddressForm::differsByAConstant(const AddressForm& other) const {
  return base == other.base && isNarrow == other.isNarrow && std::ranges::is_permutation(terms, other.terms);
}

uint64_t AddressForm::laneStride(const passes::Uniformity& uniformity) const {
  uint64_t stride = uniformity.varies(base);
  for (const Term& term : terms)
    if (uniformity.varies(term.value)) stride = std::gcd(stride, AbsoluteValue(term.factor));
  return stride;
}

SmallVector<Value*, 2> AddressForm::varyingValues(const passes::Uniformity& uniformity) const {
  SmallVector<Value*, 2> values;
  if (uniformity.varies(base)) values.push_back(base);
  for (const Term& term : terms)
    if (uniformity.varies(term.value)) values.push_back(term.value);
  return values;
}

Value* AddressForm::createUniformPart(IRBuilderBase& builder, const passes::Uniformity& uniformity) const {
  Type* type = builder.getIntNTy(isNarrow ? 32 : 64);
  Value* sum = isNarrow || uniformity.varies(base) ? ConstantInt::get(type, 0) : builder.CreatePtrToInt(base, type);
  for (const Term& term : terms)
    if (!uniformity.varies(term.value))
      sum = builder.CreateAdd(sum, builder.CreateMul(builder.CreateIntCast(term.value, type, !term.isUnsigned),
                                                     ConstantInt::getSigned(type, term.factor)));
  return sum;
}

std::pair<Value*, Value*> baseAndOffset(Value* pointer) {
  Value *base = nullptr, *offset = nullptr;
  Instruction* extension = nullptr;
  if (match(pointer, m_PtrAdd(m_Value(base), m_Instruction(extension))) && match(extension, m_SExt(m_Value(offset))) &&
      extension->getMetadata(passes::exactExtensionTag))
    return {base, offset};
  return {};
}

Value* createDisplaced(IRBuilderBase& builder, Value* pointer, int64_t bytes) {
  if (bytes == 0) return pointer;
  Value* base = baseAndOffset(pointer).first;
  if (!base) return builder.CreatePtrAdd(pointer, builder.getInt64(bytes));
  return builder.CreatePtrAdd(builder.CreatePtrAdd(base, builder.getInt64(bytes)), cast<User>(pointer)->getOperand(1));
}

bool areDistinct(ArrayRef<const Value*> some, ArrayRef<const Value*> others) {
  return all_of(concat<const Value* const>(some, others), isIdentifiedObject) &&
         none_of(some, [&](const Value* object) { return is_contained(others, object); });
}

bool mayReadPast(const Value* pointer) {
  return pointsToScratch(pointer) || all_of(passes::objectsOf(pointer), IsaPred<Argument>);
}

} // namespace metalloid::cpu
