// Fills the table of sites, and emits the code that speaks to the host.
#pragma once

#include "check/sites.hpp"
#include "passes/prepare.hpp"

#include <llvm/IR/IRBuilder.h>

namespace llvm {
class DILocation;
}

namespace metalloid::check {

class SiteBuilder {
public:
  SiteBuilder(llvm::Function& function, const passes::PreparedKernel& kernel, const ir::Library& library);

  const Sites& sites() const { return sites_; }

  // The number of an argument, a global or a variable of the thread.
  uint32_t objectOf(llvm::Value& storage);

  // Adds a site at the builder's source location, and raises its event there.
  llvm::Value* raise(llvm::IRBuilder<>& builder, Site site, llvm::ArrayRef<llvm::Value*> operands = {},
                     llvm::Value* flag = nullptr);

  // The field of an object's Bounds at this offset.
  llvm::Value* bound(llvm::IRBuilder<>& builder, llvm::Value* object, size_t field) const;

private:
  uint32_t placeOf(const llvm::DILocation* location);
  uint32_t frameOf(const llvm::DILocation& location);

  const passes::PreparedKernel& kernel_;
  const ir::Library& library_;
  const llvm::DataLayout& layout_;
  Sites sites_;
  llvm::Value *view_, *bounds_;
  llvm::DenseMap<const llvm::Value*, uint32_t> objects_;
  llvm::DenseMap<const llvm::DILocation*, uint32_t> places_, frames_;
  llvm::StringMap<llvm::SmallVector<llvm::StringRef, 0>> lines_;
};

} // namespace metalloid::check
