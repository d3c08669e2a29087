#include "cuda/codegen/constant_offsets.hpp"

#include "passes/primitives.hpp"

#include <llvm/IR/InstIterator.h>
#include <llvm/IR/PatternMatch.h>

using namespace llvm;
using namespace metalloid::passes;

namespace metalloid::cuda {
namespace {

constexpr unsigned maxDepth = 3;

// The sum without its constant terms, which are added to `constant`.
Value* withoutConstants(IRBuilder<>& builder, Value* sum, int64_t& constant, unsigned depth = 0) {
  using namespace PatternMatch;
  Value *a = nullptr, *b = nullptr;
  const APInt* term = nullptr;
  if (depth == maxDepth || !match(sum, m_AddLike(m_Value(a), m_Value(b)))) return sum;
  if (match(b, m_APInt(term)) && term->isSignedIntN(20)) {
    constant += term->getSExtValue();
    return withoutConstants(builder, a, constant, depth);
  }
  Value* first = withoutConstants(builder, a, constant, depth + 1);
  Value* second = withoutConstants(builder, b, constant, depth + 1);
  return first == a && second == b ? sum : builder.CreateAdd(first, second);
}

} // namespace

void hoistConstantOffsets(Function& function) {
  using namespace PatternMatch;
  for (Instruction& access : instructions(function)) {
    Use* use = addressUse(access);
    auto* address = use ? dyn_cast<GetElementPtrInst>(use->get()) : nullptr;
    Value* index = nullptr;
    if (!address || address->getNumIndices() != 1 || !match(address->getOperand(1), m_ZExtOrSExt(m_Value(index))) ||
        !index->getType()->isIntegerTy(32) || !all_of(objectsOf(address), IsaPred<Argument, GlobalVariable>))
      continue;
    IRBuilder<> builder(&access);
    int64_t constant = 0;
    Value* rest = withoutConstants(builder, index, constant);
    if (!isInt<23>(constant)) continue;
    // Without a constant too, to share the address with its neighbours.
    Type* element = address->getSourceElementType();
    Value* shared =
        builder.CreateGEP(element, address->getPointerOperand(), builder.CreateSExt(rest, builder.getInt64Ty()));
    use->set(builder.CreateGEP(element, shared, builder.getInt64(constant)));
  }
}

} // namespace metalloid::cuda
