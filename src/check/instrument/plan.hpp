// How much checking each access needs.
#pragma once

#include "check/instrument/provenance.hpp"

namespace metalloid::check {

enum class CheckLevel {
  None,      // it is in bounds, and no other thread can write there
  Parameter, // it is within a constant reference, whose length the encoder checks, and which reads as zeros if unbound
  Full,
};

struct Plan {
  Site site;
  Provenance provenance;
  CheckLevel level = CheckLevel::None;
  std::optional<uint64_t> objectSize; // unless only the dispatch tells
  uint32_t alignment = 1;             // that has to be tested for
  bool surelyFits = false;
};

using Plans = llvm::DenseMap<llvm::Instruction*, Plan>;

// One for each access among the instructions, in which definitions come first. Adds no blocks.
Plans planAccesses(llvm::ArrayRef<llvm::Instruction*> instructions, const passes::PreparedKernel& kernel,
                   const SiteBuilder& sites, ProvenanceFinder& provenance);

} // namespace metalloid::check
