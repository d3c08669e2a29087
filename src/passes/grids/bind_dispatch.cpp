#include "passes/grids/bind_dispatch.hpp"

#include "passes/parameters.hpp"
#include "passes/primitives.hpp"
#include "support/error.hpp"

#include <llvm/IR/InstIterator.h>

using namespace llvm;

namespace metalloid::passes {
namespace {

using ir::Builtin;
using Triple = std::array<Value*, 3>;

// Whether the kernel can tell which threads share a SIMD-group. If not, a smaller threadgroup at the grid's edge may
// keep the layout of a whole one, whose positions need no division at run time.
bool observesLayout(Function& function) {
  return any_of(instructions(function), [](Instruction& instruction) {
    const Op op = opOf(&instruction);
    if (op != Op::Builtin) return isCollective(op);
    const auto builtin = Builtin(constantOperand(cast<CallInst>(instruction), 0));
    return builtin == Builtin::ThreadPositionInThreadgroup || builtin >= Builtin::ThreadIndexInThreadgroup;
  });
}

class Builtins {
public:
  Builtins(IRBuilder<>& builder, const ir::Variant& variant, bool exactLayout) : builder_(builder) {
    const unsigned mostSimdgroups = divideCeil(variant.mostThreads(), ir::simdWidth);
    lane_ = within(createOp(builder, Op::Lane, builder.getInt32Ty()), 0, ir::simdWidth);
    simdgroup_ = mostSimdgroups == 1
                     ? static_cast<Value*>(builder.getInt32(0))
                     : within(createOp(builder, Op::Simdgroup, builder.getInt32Ty()), 0, mostSimdgroups);
    index_ = indexIn(simdgroup_);
    for (unsigned axis = 0; axis < 3; ++axis) {
      threads_[axis] = geometry(offsetof(Geometry, threads), axis);
      groups_[axis] = geometry(offsetof(Geometry, groups), axis);
      group_[axis] = createOp(builder, Op::Threadgroup, builder.getInt32Ty(), builder.getInt32(axis));
      whole_[axis] = builder.getInt32(variant.groupSize[axis]);
      if (!variant.groupSize[axis])
        whole_[axis] = within(geometry(offsetof(Geometry, groupSize), axis), 1, ir::maxThreadsPerThreadgroup + 1);
      origin_[axis] = builder.CreateNUWMul(group_[axis], whole_[axis]);
      size_[axis] = whole_[axis];
      if (variant.ragged[axis])
        size_[axis] = builder.CreateBinaryIntrinsic(Intrinsic::umin, whole_[axis],
                                                    builder.CreateNUWSub(threads_[axis], origin_[axis]));
    }
    place(variant, exactLayout ? size_ : whole_);
  }

  Value* exists() const { return exists_; }

  Value* get(Builtin builtin, unsigned axis) {
    switch (builtin) {
    case Builtin::ThreadPositionInGrid: return builder_.CreateNUWAdd(origin_[axis], position_[axis]);
    case Builtin::ThreadsPerGrid:
    case Builtin::GridSize: return threads_[axis];
    case Builtin::ThreadPositionInThreadgroup: return position_[axis];
    case Builtin::ThreadsPerThreadgroup: return size_[axis];
    case Builtin::DispatchThreadsPerThreadgroup: return whole_[axis];
    case Builtin::ThreadgroupPositionInGrid: return group_[axis];
    case Builtin::ThreadgroupsPerGrid: return groups_[axis];
    case Builtin::GridOrigin: return builder_.getInt32(0);
    case Builtin::ThreadIndexInThreadgroup: return index_;
    case Builtin::ThreadIndexInSimdgroup: return lane_;
    case Builtin::ThreadsPerSimdgroup: return builder_.getInt32(ir::simdWidth);
    case Builtin::SimdgroupIndexInThreadgroup: return simdgroup_;
    case Builtin::SimdgroupsPerThreadgroup: return runsOf(ir::simdWidth, size_);
    case Builtin::DispatchSimdgroupsPerThreadgroup: return runsOf(ir::simdWidth, whole_);
    case Builtin::ThreadIndexInQuadgroup: return builder_.CreateAnd(lane_, 3);
    case Builtin::QuadgroupIndexInThreadgroup: return builder_.CreateLShr(index_, 2);
    case Builtin::QuadgroupsPerThreadgroup: return runsOf(4, size_);
    case Builtin::DispatchQuadgroupsPerThreadgroup: return runsOf(4, whole_);
    }
    internalError("unknown built-in value");
  }

private:
  static CallInst* within(CallInst* call, unsigned low, unsigned end) {
    call->addRangeRetAttr(ConstantRange(APInt(32, low), APInt(32, end)));
    return call;
  }

  CallInst* geometry(size_t offset, unsigned axis) {
    return createOp(builder_, Op::Geometry, builder_.getInt32Ty(), builder_.getInt32(offset + 4 * axis));
  }

  Value* indexIn(Value* simdgroup) {
    return builder_.CreateNUWAdd(builder_.CreateNUWMul(simdgroup, builder_.getInt32(ir::simdWidth)), lane_);
  }

  Value* runsOf(unsigned width, const Triple& size) {
    Value* count = builder_.CreateNUWMul(builder_.CreateNUWMul(size[0], size[1]), size[2]);
    return builder_.CreateUDiv(builder_.CreateNUWAdd(count, builder_.getInt32(width - 1)), builder_.getInt32(width));
  }

  void place(const ir::Variant& variant, const Triple& layout) {
    unsigned last = 2;
    while (last > 0 && variant.groupSize[last] == 1) --last;
    position_.fill(builder_.getInt32(0));
    Value* rest = index_;
    for (unsigned axis = 0; axis < last; ++axis) {
      auto* known = dyn_cast<ConstantInt>(layout[axis]);
      if (axis == 0 && known && known->getZExtValue() % ir::simdWidth == 0) {
        // Written so that the other axes are plainly the same in every lane.
        Value* perRow = builder_.getInt32(known->getZExtValue() / ir::simdWidth);
        position_[axis] = indexIn(builder_.CreateURem(simdgroup_, perRow));
        rest = builder_.CreateUDiv(simdgroup_, perRow);
      } else {
        position_[axis] = builder_.CreateURem(rest, layout[axis]);
        rest = builder_.CreateUDiv(rest, layout[axis]);
      }
    }
    position_[last] = rest;

    exists_ = builder_.getTrue();
    if (variant.hasWholeSimdgroups()) return;
    for (unsigned axis = 0; axis <= last; ++axis)
      if (axis == last || layout[axis] != size_[axis])
        exists_ = builder_.CreateAnd(builder_.CreateICmpULT(position_[axis], size_[axis]), exists_);
  }

  IRBuilder<>& builder_;
  Value *lane_, *simdgroup_, *index_, *exists_ = nullptr;
  Triple threads_{}, groups_{}, group_{}, whole_{}, origin_{}, size_{}, position_{};
};

void replaceBuiltins(Function& function, const ir::Variant& variant) {
  const bool exactLayout = observesLayout(function);
  BasicBlock& entry = function.getEntryBlock();
  BasicBlock* body = entry.splitBasicBlock(entry.getFirstNonPHIOrDbgOrAlloca(), "body");
  for (Instruction& instruction : make_early_inc_range(*body))
    if (isa<AllocaInst>(instruction)) instruction.moveBefore(entry.begin());

  IRBuilder<> builder(entry.getTerminator());
  Builtins builtins(builder, variant, exactLayout);
  replaceCalls(function, Op::Builtin, [&](IRBuilder<>&, CallInst& call) {
    builder.SetInsertPoint(&call);
    return builtins.get(Builtin(constantOperand(call, 0)), constantOperand(call, 1));
  });

  BasicBlock* end = BasicBlock::Create(function.getContext(), "end", &function);
  ReturnInst::Create(function.getContext(), end);
  entry.getTerminator()->eraseFromParent();
  BranchInst::Create(body, end, builtins.exists(), &entry);
}

} // namespace

bool isInvariantArgument(const PreparedKernel& kernel, const ir::Variant& variant, size_t index) {
  switch (kernel.arguments[index].kind) {
  case ir::ArgumentKind::Texels:
  case ir::ArgumentKind::DeviceBuffer: return variant.isUnchanging(index) && !kernel.uses[index].written;
  case ir::ArgumentKind::ConstantBuffer: return variant.isUnchanging(index);
  case ir::ArgumentKind::Texture:
  case ir::ArgumentKind::Sampler: return true;
  case ir::ArgumentKind::Threadgroup: return false;
  }
  __builtin_unreachable();
}

void markInvariantLoads(Function& function, const PreparedKernel& kernel, const ir::Variant& variant) {
  const auto isInvariant = [&](const Value* object) {
    if (const auto* table = dyn_cast<GlobalVariable>(object)) return table->getAddressSpace() == ir::ConstantSpace;
    const auto* parameter = dyn_cast<llvm::Argument>(object);
    return parameter && isInvariantArgument(kernel, variant, parameter->getArgNo());
  };
  for (Instruction& instruction : instructions(function))
    if (auto* load = dyn_cast<LoadInst>(&instruction))
      if (load->isSimple() && all_of(objectsOf(load->getPointerOperand()), isInvariant)) markInvariant(*load);
}

void bindDispatch(Function& function, const PreparedKernel& kernel, const ir::Variant& variant) {
  replaceBuiltins(function, variant);
  for (auto [parameter, argument] : zip_equal(function.args(), kernel.arguments))
    if (variant.disjoint || ir::addressSpaceOf(argument.kind) == ir::ThreadgroupSpace)
      parameter.addAttr(Attribute::NoAlias);
  markInvariantLoads(function, kernel, variant);
}

} // namespace metalloid::passes
