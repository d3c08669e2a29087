#include "check/instrument/site_builder.hpp"

#include "passes/parameters.hpp"
#include "passes/primitives.hpp"
#include "support/error.hpp"

#include <llvm/Demangle/Demangle.h>
#include <llvm/IR/DebugInfoMetadata.h>

using namespace llvm;
using namespace metalloid::passes;

namespace metalloid::check {
namespace {

Value* loadConstant(IRBuilder<>& builder, Type* type, Value* base, Value* offset) {
  LoadInst* load = builder.CreateLoad(type, builder.CreatePtrAdd(base, offset));
  markInvariant(*load);
  return load;
}

// Clang and LLVM add to a variable's name where it is declared, where it is inlined, and whose initial value it is.
std::string sourceName(const Value& variable) {
  StringRef name = variable.getName();
  if (name.consume_front("__const.")) name = name.split('.').second;
  const std::string whole = demangle(name.split('.').first);
  name = StringRef(whole).substr(whole.rfind(':') + 1);
  return name.empty() ? "a temporary" : name.str();
}

std::vector<uint64_t> stridesOf(Type* type, const DataLayout& layout) {
  std::vector<uint64_t> strides;
  for (; type->isArrayTy() || (type->isStructTy() && type->getStructNumElements() == 1);
       type = type->getContainedType(0))
    if (type->isArrayTy()) strides.push_back(layout.getTypeAllocSize(type->getContainedType(0)));
  return strides;
}

} // namespace

SiteBuilder::SiteBuilder(Function& function, const PreparedKernel& kernel, const ir::Library& library)
    : kernel_(kernel), library_(library), layout_(function.getDataLayout()) {
  sites_.objects = {{"memory", Space::Device}, {"a null pointer"}, {"a pointer that was never set"}};
  for (auto [parameter, argument] : zip_equal(function.args(), kernel.arguments)) {
    objects_[&parameter] = sites_.objects.size();
    switch (ir::tableOf(argument.kind)) {
    case ir::ArgumentTable::Textures:
    case ir::ArgumentTable::Samplers:
    case ir::ArgumentTable::Buffers: sites_.objects.push_back({argument.name, Space::Device}); break;
    case ir::ArgumentTable::ThreadgroupMemory: sites_.objects.push_back({argument.name, Space::Threadgroup}); break;
    }
    if (!argument.isReference) sites_.objects.back().strides = {argument.dataSize};
  }

  IRBuilder<> builder(&*function.getEntryBlock().getFirstNonPHIOrDbgOrAlloca());
  const auto half = [&](unsigned index) {
    Value* offset = builder.getInt32(offsetof(Geometry, observerAddress) + 4 * index);
    return builder.CreateZExt(createOp(builder, Op::Geometry, builder.getInt32Ty(), offset), builder.getInt64Ty());
  };
  Type* pointer = builder.getPtrTy(ir::ConstantSpace);
  Value* low = half(0);
  view_ = builder.CreateIntToPtr(builder.CreateOr(builder.CreateShl(half(1), 32), low), pointer);
  bounds_ = loadConstant(builder, pointer, view_, builder.getInt64(offsetof(SharedWithKernel, bounds)));
}

uint32_t SiteBuilder::objectOf(Value& storage) {
  const auto [entry, isNew] = objects_.try_emplace(&storage, sites_.objects.size());
  if (!isNew) return entry->second;
  auto* variable = dyn_cast<AllocaInst>(&storage);
  Type* type = variable ? variable->getAllocatedType() : cast<GlobalVariable>(storage).getValueType();
  const bool isThreadgroup = storage.getType()->getPointerAddressSpace() == ir::ThreadgroupSpace;
  sites_.objects.push_back({sourceName(storage), isThreadgroup ? Space::Threadgroup : Space::Thread,
                            variable ? *variable->getAllocationSize(layout_) : layout_.getTypeAllocSize(type),
                            stridesOf(type, layout_)});
  return entry->second;
}

uint32_t SiteBuilder::add(const IRBuilder<>& builder, Site site) {
  if (sites_.sites.size() == maxSites)
    fail("kernel '{}' has more than {} places to check once its calls are inlined", kernel_.name, maxSites);
  site.place = placeOf(builder.getCurrentDebugLocation());
  site.block = block_;
  sites_.sites.push_back(site);
  return sites_.sites.size() - 1;
}

Value* SiteBuilder::notify(IRBuilder<>& builder, uint32_t site, ArrayRef<Value*> operands,
                           const EventFlags& flags) const {
  SmallVector<Value*> all{view_, builder.getInt32(site)};
  for (Value* mark : {flags.flag, flags.isPredictable}) all.push_back(mark ? mark : builder.getFalse());
  append_range(all, operands);
  return createOp(builder, Op::Observe, builder.getInt32Ty(), all);
}

void SiteBuilder::notifyWhen(IRBuilder<>& builder, Value* condition, const Site& site, ArrayRef<Value*> operands) {
  condition = builder.CreateFreeze(condition);
  notify(builder, add(builder, site), operands, {.flag = condition, .isPredictable = builder.CreateNot(condition)});
}

Value* SiteBuilder::bound(IRBuilder<>& builder, Value* object, size_t field) const {
  Value* entry = builder.CreateMul(builder.CreateZExt(object, builder.getInt64Ty()), builder.getInt64(sizeof(Bounds)));
  return loadConstant(builder, builder.getInt64Ty(), bounds_, builder.CreateAdd(entry, builder.getInt64(field)));
}

uint32_t SiteBuilder::placeOf(const DILocation* location) {
  const auto [entry, isNew] = places_.try_emplace(location, sites_.places.size());
  if (!isNew) return entry->second;
  std::vector<uint32_t>& frames = sites_.places.emplace_back();
  // The outermost call is the entry's, of the kernel as the user wrote it.
  for (const DILocation* at = location; at && (at == location || at->getInlinedAt()); at = at->getInlinedAt())
    frames.push_back(frameOf(*at));
  return entry->second;
}

uint32_t SiteBuilder::frameOf(const DILocation& location) {
  const auto [entry, isNew] = frames_.try_emplace(&location, sites_.frames.size());
  if (!isNew) return entry->second;
  const StringRef file = location.getFilename();
  auto& lines = lines_[file];
  if (lines.empty()) StringRef(library_.source(file)).split(lines, '\n');
  const unsigned line = location.getLine();
  sites_.frames.push_back({location.getScope()->getSubprogram()->getName().str(), file.str(), line,
                           location.getColumn(), line - 1 < lines.size() ? lines[line - 1].rtrim().str() : ""});
  return entry->second;
}

} // namespace metalloid::check
