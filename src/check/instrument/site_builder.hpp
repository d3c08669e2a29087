// Fills the table of sites, and emits the code that speaks to the host.
#pragma once

#include "check/sites.hpp"
#include "passes/prepare/prepare.hpp"

#include <llvm/IR/IRBuilder.h>

namespace llvm {
class DILocation;
}

namespace metalloid::check {

// What Op::Observe takes beside an event's operands. Each is false if it is null.
struct EventFlags {
  llvm::Value *flag = nullptr, *isPredictable = nullptr;
};

class SiteBuilder {
public:
  SiteBuilder(llvm::Function& function, const passes::PreparedKernel& kernel, const ir::Library& library);

  const Sites& sites() const { return sites_; }

  // The number of an argument, a global or a variable of the thread.
  uint32_t objectOf(llvm::Value& storage);

  // The sites that are added from now on are in the next of the kernel's own blocks.
  void leaveBlock() { ++block_; }

  // Adds a site at the builder's source location, and returns its number.
  uint32_t add(const llvm::IRBuilder<>& builder, Site site);

  llvm::Value* notify(llvm::IRBuilder<>& builder, uint32_t site, llvm::ArrayRef<llvm::Value*> operands = {},
                      const EventFlags& flags = {}) const;
  llvm::Value* notify(llvm::IRBuilder<>& builder, Action action, llvm::ArrayRef<llvm::Value*> operands = {},
                      const EventFlags& flags = {}) {
    return notify(builder, add(builder, {action}), operands, flags);
  }

  // If the condition holds in some lane, with those lanes flagged. It adds no branch for the passes to work through.
  void notifyWhen(llvm::IRBuilder<>& builder, llvm::Value* condition, const Site& site,
                  llvm::ArrayRef<llvm::Value*> operands = {});

  // An address from which any value can be loaded.
  llvm::Value* harmlessAddress() const { return view_; }

  // The field of an object's Bounds at this offset.
  llvm::Value* bound(llvm::IRBuilder<>& builder, llvm::Value* object, size_t field) const;

private:
  uint32_t placeOf(const llvm::DILocation* location);
  uint32_t frameOf(const llvm::DILocation& location);

  const passes::PreparedKernel& kernel_;
  const ir::Library& library_;
  const llvm::DataLayout& layout_;
  Sites sites_;
  uint32_t block_ = 0;
  llvm::Value *view_, *bounds_;
  llvm::DenseMap<const llvm::Value*, uint32_t> objects_;
  llvm::DenseMap<const llvm::DILocation*, uint32_t> places_, frames_;
  llvm::StringMap<llvm::SmallVector<llvm::StringRef, 0>> lines_;
};

} // namespace metalloid::check
