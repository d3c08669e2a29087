#include "passes/analysis/uniformity.hpp"

#include "passes/primitives.hpp"
#include "support/error.hpp"

#include <llvm/IR/InstIterator.h>

#include <map>

using namespace llvm;

namespace metalloid::passes {
namespace {

bool isWholeReduction(const Instruction& instruction) {
  return opOf(&instruction) == Op::Reduce && constantOperand(cast<CallInst>(instruction), 2) == ir::simdWidth;
}

bool alwaysVaries(const Instruction& instruction) {
  // Another SIMD-group may write between one lane's volatile load and the next one's.
  if (isa<AllocaInst, AtomicRMWInst, AtomicCmpXchgInst>(instruction)) return true;
  if (const auto* load = dyn_cast<LoadInst>(&instruction)) return !load->isSimple();
  const Op op = opOf(&instruction);
  if (op == Op::Reduce) return !isWholeReduction(instruction);
  return is_contained({Op::Lane, Op::InclusiveScan, Op::ExclusiveScan, Op::MatrixMultiply, Op::FragmentMultiply,
                       Op::Region, Op::Native},
                      op);
}

// Another SIMD-group may write between one group's load and the next one's.
bool variesBetweenSimdgroups(const Instruction& instruction) {
  if (isa<LoadInst>(instruction)) return !instruction.hasMetadata(LLVMContext::MD_invariant_load);
  return opOf(&instruction) == Op::Simdgroup || isCollective(opOf(&instruction));
}

bool passesOn(const Use& use) {
  const auto& user = *cast<Instruction>(use.getUser());
  const Op op = opOf(&user);
  if (op == Op::Shuffle) return use.getOperandNo() == 1;
  return op != Op::Ballot && op != Op::Any && op != Op::MayHold && !isWholeReduction(user);
}

// The edges that lanes can take out of a block: not the one that a Never guards.
auto realSuccessors(const BasicBlock* block) {
  const auto* branch = dyn_cast<BranchInst>(block->getTerminator());
  return drop_begin(successors(block), branch && branch->isConditional() && opOf(branch->getCondition()) == Op::Never);
}

} // namespace

Uniformity::Uniformity(const Structure& structure, Scope scope) : structure_(&structure) {
  if (scope == Scope::Threadgroup)
    for (const Instruction& instruction : instructions(structure.function()))
      if (variesBetweenSimdgroups(instruction)) mark(instruction);
  analyze(structure.function());
}

Uniformity::Uniformity(Function& linear) { analyze(linear); }

void Uniformity::analyze(Function& function) {
  for (const Instruction& instruction : instructions(function))
    if (alwaysVaries(instruction)) mark(instruction);
  while (!work_.empty()) {
    const Instruction* instruction = work_.pop_back_val();
    for (const Use& use : instruction->uses())
      if (passesOn(use)) mark(*cast<Instruction>(use.getUser()));
    if (!instruction->isTerminator()) continue;
    invariant(structure_ != nullptr, "a linear function has a divergent branch");
    const BasicBlock* block = instruction->getParent();
    followPartedLanes({{block, instruction->getSuccessor(0)}, {block, instruction->getSuccessor(1)}},
                      structure_->loopOf(block));
  }
}

void Uniformity::mark(const Instruction& instruction) {
  if (varying_.insert(&instruction).second) work_.push_back(&instruction);
}

void Uniformity::markJoin(const BasicBlock& block) {
  if (!joins_.insert(&block).second) return;
  for (const PHINode& phi : block.phis()) mark(phi);
}

void Uniformity::markDivergent(const Loop& loop) {
  if (!divergentLoops_.insert(&loop).second) return;
  SmallVector<Loop::Edge> exits;
  loop.getExitEdges(exits);
  SmallVector<Edge> edges;
  for (auto [from, to] : exits) {
    markJoin(*to);
    edges.emplace_back(from, to);
  }
  followPartedLanes(edges, loop.getParentLoop());
}

// Lanes part along `edges`, inside `loop`. Each path is labelled with where it began, and a block that two labels
// reach is a join. The walk ends where a single block has all the lanes again.
void Uniformity::followPartedLanes(ArrayRef<Edge> edges, const Loop* loop) {
  std::map<unsigned, const BasicBlock*> frontier;
  const auto reach = [&](const BasicBlock* block, const BasicBlock* label) {
    if (loop && !loop->contains(block)) markDivergent(*loop);
    const auto [entry, isNew] = frontier.try_emplace(structure_->position(block), label);
    if (isNew || entry->second == label) return;
    entry->second = block;
    markJoin(*block);
  };
  for (auto [from, to] : edges) reach(to, to);
  // Past its latch the lanes that stay in the loop are together, and markDivergent follows those that left.
  const unsigned end = loop ? structure_->position(loop->getLoopLatch()) : structure_->blocks().size();
  while (frontier.size() > 1 && frontier.begin()->first < end) {
    const auto entry = frontier.extract(frontier.begin());
    const BasicBlock* block = structure_->blocks()[entry.key()];
    if (const BasicBlock* twin = structure_->laterTwinOf(block)) {
      reach(twin, entry.mapped());
      continue;
    }
    for (const BasicBlock* next : realSuccessors(block))
      if (!structure_->isBackEdge(block, next)) reach(next, entry.mapped());
  }
}

} // namespace metalloid::passes
