#include "cpu/codegen/partial_sums.hpp"

#include <llvm/IR/InstIterator.h>
#include <llvm/IR/PatternMatch.h>

using namespace llvm;
using namespace llvm::PatternMatch;

namespace metalloid::cpu {

void keepPartialSums(Function& function) {
  const auto endsInProduct =
      m_CombineOr(m_c_FAdd(m_FMul(m_Value(), m_Value()), m_Value()), m_Intrinsic<Intrinsic::fmuladd>());
  for (Instruction& sum : instructions(function))
    if (match(&sum, m_c_FAdd(endsInProduct, m_Value()))) sum.setHasAllowReassoc(false);
}

} // namespace metalloid::cpu
