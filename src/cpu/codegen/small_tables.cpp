#include "cpu/codegen/small_tables.hpp"

#include "cpu/codegen/address_form.hpp"
#include "passes/primitives.hpp"

#include <llvm/Analysis/ValueTracking.h>
#include <llvm/Support/KnownBits.h>

using namespace llvm;

namespace metalloid::cpu {
namespace {

constexpr unsigned rowBits = 4, rowSize = 1 << rowBits, mostIndexBits = 8;

// Whether all of the table can be read, though the kernel may have no use for some of it.
bool isReadable(const AddressForm& form, uint64_t size, const DataLayout& layout) {
  int64_t start = 0;
  const Value* object = GetPointerBaseWithConstantOffset(form.base, start, layout);
  start += form.constant;
  if (start < 0 || !isa<Argument, GlobalVariable>(object)) return false;
  const auto* table = dyn_cast<GlobalVariable>(object);
  // A loop's own function is handed pointers of any kind.
  if (!table) return passes::opOf(*cast<Argument>(object)->getParent()) != passes::Op::Region;
  return mayReadPast(table) || start + size <= layout.getTypeStoreSize(table->getValueType());
}

} // namespace

Value* lookUpInRegisters(Widener& widener, LoadInst& load) {
  if (!widener.target.shuffleBytes || !load.isSimple() || !load.getType()->isIntegerTy(8)) return nullptr;
  const AddressForm form(load);
  if (form.terms.size() != 1 || form.terms[0].factor != 1) return nullptr;
  const AddressForm::Term& index = form.terms[0];
  const KnownBits known = computeKnownBits(index.value, load.getDataLayout());
  const unsigned bits = std::max(known.countMaxActiveBits(), rowBits);
  if (bits > mostIndexBits || !(index.isUnsigned || known.isNonNegative()) ||
      !isReadable(form, 1 << bits, load.getDataLayout()))
    return nullptr;

  IRBuilder<>& builder = widener.builder;
  Value* indices =
      builder.CreateZExtOrTrunc(builder.CreateFreeze(widener.wide(index.value)), widener.wideType(load.getType()));
  Value* columns = builder.CreateAnd(indices, rowSize - 1);
  // Each further bit of the index chooses between two halves of the table.
  const auto lookUp = [&](const auto& self, int64_t start, unsigned bit) -> Value* {
    if (bit == rowBits) {
      LoadInst* row = builder.CreateAlignedLoad(FixedVectorType::get(load.getType(), rowSize),
                                                builder.CreatePtrAdd(form.base, builder.getInt64(start)), Align(1));
      return widener.target.shuffleBytes(builder, row, columns);
    }
    Value *lower = self(self, start, bit - 1), *upper = self(self, start + (1 << (bit - 1)), bit - 1);
    return builder.CreateSelect(builder.CreateIsNeg(builder.CreateShl(indices, 8 - bit)), upper, lower);
  };
  return lookUp(lookUp, form.constant, bits);
}

} // namespace metalloid::cpu
