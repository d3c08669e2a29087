#include "cuda/codegen/matrix/reload.hpp"

#include "cuda/codegen/lane_order.hpp"
#include "passes/primitives.hpp"

#include <llvm/ADT/SmallVectorExtras.h>
#include <llvm/IR/IntrinsicsNVPTX.h>

#include <set>

using namespace llvm;
using namespace metalloid::passes;

namespace metalloid::cuda {
namespace {

constexpr unsigned widestLoad = 16, matrixSide = 8;

bool mayChangeMemory(const Instruction& instruction) {
  const Op op = opOf(&instruction);
  return op == Op::None ? instruction.mayWriteToMemory() : op == Op::ThreadgroupBarrier;
}

bool isInvariant(const LoadInst* load) { return load->hasMetadata(LLVMContext::MD_invariant_load); }

// Those of the addresses that follow the first one with no gap, as far as one load reaches.
SmallVector<size_t> runFrom(size_t first, ArrayRef<Polynomial> addresses, unsigned size) {
  SmallVector<size_t> run{first};
  while (run.size() * size < widestLoad) {
    const auto* next = find(addresses, addresses[run.back()] + Polynomial::of(size));
    if (next == addresses.end()) break;
    run.push_back(next - addresses.begin());
  }
  run.truncate(bit_floor(run.size()));
  return run;
}

} // namespace

Reloader::Reloader(Function& function, const ir::Variant& variant, bool expectsStaging)
    : hasSmallBuffers_(variant.smallBuffers), expectsStaging_(expectsStaging), structure_(function),
      uniformity_(structure_), convergence_(structure_, uniformity_),
      offsets_(structure_, uniformity_, variant.mostThreads()) {
  unsigned epoch = 0;
  for (const BasicBlock& block : function)
    for (const Instruction& instruction : block) {
      epoch += mayChangeMemory(instruction);
      if (const auto* load = dyn_cast<LoadInst>(&instruction)) epochs_[load] = epoch;
    }
}

// Nothing is known of the size of what a loaded pointer leads to.
bool Reloader::hasSmallObject(const LoadInst& load) const {
  if (load.getPointerAddressSpace() == ir::ThreadgroupSpace) return true;
  return load.getPointerAddressSpace() == ir::DeviceSpace && hasSmallBuffers_ &&
         all_of(objectsOf(load.getPointerOperand()), IsaPred<Argument>);
}

std::optional<Reloader::Source> Reloader::sourceOf(const Factor& factor, Type* type) {
  Source source;
  for (const Element element : factor.elements) {
    auto* bits = dyn_cast<BitCastInst>(element.holder);
    auto* load = dyn_cast<LoadInst>(bits ? bits->getOperand(0) : element.holder);
    if (!load || !load->isSimple() || element.holder->getType()->getScalarType() != type || !epochs_.contains(load))
      return std::nullopt;
    if (!hasSmallObject(*load)) return std::nullopt;
    const std::optional<Polynomial>& address = offsets_.of(load->getPointerOperand());
    if (!address || (!source.addresses.empty() && address->object != source.addresses[0].object)) return std::nullopt;
    source.addresses.push_back(*address + Polynomial::of(element.index * type->getScalarSizeInBits() / 8));
    source.loads.push_back(load);
  }
  return source;
}

LoadInst* Reloader::lastIfSimultaneous(ArrayRef<LoadInst*> loads) const {
  const auto isAtOneTime = [&](const LoadInst* load) {
    return load->getParent() == loads[0]->getParent() &&
           (epochs_.at(load) == epochs_.at(loads[0]) || (isInvariant(load) && isInvariant(loads[0])));
  };
  if (!isConverged(loads[0]->getParent()) || !all_of(loads, isAtOneTime)) return nullptr;
  return *max_element(loads, [](LoadInst* a, LoadInst* b) { return a->comesBefore(b); });
}

// Gives each lane an address that another lane of its SIMD-group has.
Polynomial Reloader::gather(ArrayRef<Polynomial> addresses, function_ref<Factor::Place(unsigned)> placeOf) const {
  std::set<Monomial> monomials;
  for (const Polynomial& address : addresses)
    for (const auto& term : address.terms) monomials.insert(term.first);
  Polynomial gathered{addresses[0].object};
  for (const Monomial& monomial : monomials) {
    const auto tables = map_to_vector(addresses, [&](const Polynomial& each) { return each.coefficient(monomial); });
    const bool needsAll = any_of(tables, [](const ThreadTable& table) { return table.variesBetweenSimdgroups(); });
    const ThreadTable table(needsAll ? offsets_.threads() : ir::simdWidth, [&](unsigned thread) {
      const auto [lane, element] = placeOf(thread % ir::simdWidth);
      return tables[element][thread - thread % ir::simdWidth + lane];
    });
    gathered = gathered + Polynomial::of(table, monomial);
  }
  return gathered;
}

SmallVector<Value*, 8> Reloader::reload(const Factor& factor, Type* type, Selection selection) {
  const std::optional<Source> source = sourceOf(factor, type);
  LoadInst* last = source ? lastIfSimultaneous(source->loads) : nullptr;
  if (!last) return {};
  const auto wanted = map_to_vector<8>(seq(selection.count), [&](unsigned value) {
    return gather(source->addresses, [&](unsigned lane) { return factor.placeOf(selection.cellOf(lane, value)); });
  });
  if (!all_of(wanted, Offsets::canBuild)) return {};

  Align elementAlignment(type->getScalarSizeInBits() / 8);
  for (const LoadInst* load : source->loads) elementAlignment = std::min(elementAlignment, load->getAlign());
  IRBuilder<> builder(last);
  SmallVector<Value*, 8> values(wanted.size());
  for (const size_t first : seq(wanted.size())) {
    if (values[first]) continue;
    const auto run = runFrom(first, wanted, type->getScalarSizeInBits() / 8);
    LoadInst* load = builder.CreateAlignedLoad(run.size() == 1 ? type : FixedVectorType::get(type, run.size()),
                                               offsets_.buildAddress(builder, wanted[first]),
                                               std::max(offsets_.alignmentOf(wanted[first]), elementAlignment));
    if (all_of(source->loads, isInvariant)) markInvariant(*load);
    for (auto [index, value] : enumerate(run)) values[value] = Element{load, unsigned(index)}.build(builder, type);
  }
  return values;
}

// The instruction takes the addresses of each matrix's 8 rows from 8 lanes in turn.
std::optional<Polynomial> Reloader::rowsOf(ArrayRef<Polynomial> addresses, Layout layout, bool areColumns) const {
  const auto lineAt = [&](unsigned along) {
    return gather(addresses, [&](unsigned lane) {
      const unsigned line = tensorCoreLane(lane) % matrixSide, which = tensorCoreLane(lane) / matrixSide;
      return layout(which % (addresses.size() / 2), areColumns ? Cell{along, line} : Cell{line, along});
    });
  };
  Polynomial rows = lineAt(0);
  const auto follows = [&](unsigned along) { return lineAt(along) == rows + Polynomial::of(2 * along); };
  if (!all_of(seq(1U, matrixSide), follows) || offsets_.alignmentOf(rows) < widestLoad || !Offsets::canBuild(rows))
    return std::nullopt;
  return rows;
}

bool Reloader::isInThreadgroupMemory(const Source& source) {
  if (source.loads[0]->getPointerAddressSpace() == ir::ThreadgroupSpace) return true;
  const Loop* loop = structure_.loopOf(source.loads[0]->getParent());
  return expectsStaging_ && loop && all_of(source.loads, isInvariant) &&
         !source.addresses[0].slope(offsets_.counterOf(*loop)).terms.empty();
}

Pairs Reloader::loadMatrices(const Factor& all, Type* type, Layout layout) {
  using namespace Intrinsic;
  constexpr ID plain[] = {nvvm_ldmatrix_sync_aligned_m8n8_x1_b16, nvvm_ldmatrix_sync_aligned_m8n8_x2_b16,
                          nvvm_ldmatrix_sync_aligned_m8n8_x4_b16};
  constexpr ID transposing[] = {nvvm_ldmatrix_sync_aligned_m8n8_x1_trans_b16,
                                nvvm_ldmatrix_sync_aligned_m8n8_x2_trans_b16,
                                nvvm_ldmatrix_sync_aligned_m8n8_x4_trans_b16};
  const std::optional<Source> source = type->is16bitFPTy() ? sourceOf(all, type) : std::nullopt;
  LoadInst* last = source ? lastIfSimultaneous(source->loads) : nullptr;
  if (!last || !isInThreadgroupMemory(*source)) return {};
  const unsigned count = all.elements.size() / 2;
  for (const bool areColumns : {false, true}) {
    const std::optional<Polynomial> rows = rowsOf(source->addresses, layout, areColumns);
    if (!rows) continue;
    IRBuilder<> builder(last);
    Value* words = createMatrixLoad(builder, (areColumns ? transposing : plain)[Log2_32(count)],
                                    offsets_.buildAddress(builder, *rows));
    return map_to_vector<4>(seq(count), [&](unsigned index) {
      return builder.CreateBitCast(count == 1 ? words : builder.CreateExtractValue(words, index),
                                   FixedVectorType::get(type, 2));
    });
  }
  return {};
}

} // namespace metalloid::cuda
