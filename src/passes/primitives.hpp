// The calls that the passes know: kernel IR's intrinsics, and those that the passes themselves introduce.
#pragma once

#include "ir/intrinsics.hpp"

#include <llvm/IR/IRBuilder.h>

namespace metalloid::passes {

enum class Op {
  None,
  // Kernel IR's: see ir/intrinsics.hpp.
  Builtin,
  ThreadgroupBarrier,
  SimdgroupBarrier,
  Fence, // until the end of `prepare`
  Ballot,
  Shuffle,
  Reduce,
  InclusiveScan,
  ExclusiveScan,
  MatrixMultiply,
  FragmentMultiply,
  LogBuffer,
  Texture, // any of those operations, until `expandTextures`
  Math,
  // The passes' own.
  Never,       // i1 (): false, but no optimisation knows it
  Lane,        // i32 (): the thread's index in its SIMD-group
  Simdgroup,   // i32 (): the SIMD-group's index in its threadgroup
  Threadgroup, // i32 (i32 AXIS): the threadgroup's position in the grid
  Geometry,    // i32 (i32 OFFSET): the word at that byte offset of the Geometry
  Predicate,   // void (i1): the lanes that are active in the rest of this block
  Any,         // i1 (i1): whether it holds in any of the 32 lanes, active or not
  LaneFence,   // void (): every lane's earlier accesses happen before any lane's later ones
  Yield,       // void (): lets the threadgroup's other SIMD-groups run
  Trap,        // void (i32 ir::TrapCause): fails the command buffer. The thread then returns
  MayHold,     // i1 (i1): the same in all lanes, and false only if it holds in no active one
  // i32 (ptr addrspace(4) observer, i32 EVENT, i1 flag, i1 isPredictable, ...): calls the ir::Observer, which may
  // access any memory. The rest are integers of 32 or 64 bits. But the first may have 16, and then a predictable event
  // that matches the next ir::ExpectedEvent makes no call. Where no operand varies, all lanes get the first active
  // one's result.
  Observe,
  Region, // an outlined part of the kernel in which lanes do not interact
  Native, // a convergent instruction of the target's own, which all 32 lanes run
};

// Marks a function whose calls are Region ops.
constexpr const char* regionAttribute = "metalloid-region";

Op opOf(const llvm::Function& function);
Op opOf(const llvm::Value* value);

// Whether lanes meet at it, so that it must keep its place in the control flow.
bool isCollective(Op op);

llvm::CallInst* createOp(llvm::IRBuilderBase& builder, Op op, llvm::Type* result,
                         llvm::ArrayRef<llvm::Value*> operands = {});

void createTrap(llvm::IRBuilderBase& builder, ir::TrapCause cause);

// Gives the declaration of an op the attributes that say how it may be moved.
void describeOp(llvm::Function& declaration);

llvm::SmallVector<llvm::CallInst*> callsOf(llvm::Function& function, Op op);

// Has `with` stand for the instruction, which is deleted.
void replaceAndErase(llvm::Instruction& instruction, llvm::Value* with);

// Replaces each call of `op` with what `replacement` builds in front of it, which is null for a call with no result.
void replaceCalls(llvm::Function& function, Op op,
                  llvm::function_ref<llvm::Value*(llvm::IRBuilder<>&, llvm::CallInst&)> replacement);

uint32_t constantOperand(const llvm::CallInst& call, unsigned index);

// The operand of the block's Predicate, or null if all lanes are active in it.
llvm::Value* predicateOf(const llvm::BasicBlock& block);

// The type that an instruction loads, stores or updates, and the operand that holds its address. Both are null for
// other instructions.
llvm::Type* accessedType(const llvm::Instruction& instruction);
llvm::Use* addressUse(llvm::Instruction& instruction);

// Calls `visit` with each access, and each object that it may be to.
void forEachObjectAccessed(llvm::Function& function,
                           llvm::function_ref<void(llvm::Instruction&, const llvm::Value*)> visit);

// Where a load of integers reads, if that is always the same place of a `constant` argument.
struct FixedPlace {
  uint32_t argument, offset;
};
std::optional<FixedPlace> fixedPlaceOf(const llvm::LoadInst& load);

// Promises that nothing in the dispatch writes what it reads.
void markInvariant(llvm::LoadInst& load);

// Whether it gives a value that another SIMD-group may be about to change, so that a loop around it may be a wait.
bool watchesMemory(const llvm::Instruction& instruction);

// Whether the kernel orders its accesses for other threadgroups to see.
bool hasFence(const llvm::Function& function);

// About how many machine instructions it becomes in one thread.
unsigned weightOf(const llvm::Instruction& instruction);

// What a pointer may point into, through any number of offsets, casts and choices.
llvm::SmallVector<const llvm::Value*, 2> objectsOf(const llvm::Value* pointer);
llvm::Value* soleObject(llvm::Value* pointer); // or null
bool pointsToThreadMemory(const llvm::Value* pointer);

// The loads and stores of a variable. Nothing if there may be others, or if one of them may be of something else.
llvm::SmallVector<llvm::Instruction*> accessesOf(llvm::AllocaInst& variable);

} // namespace metalloid::passes
