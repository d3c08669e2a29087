#include "cuda/launch_list.hpp"

#include "passes/parameters.hpp"

#include <cstring>

namespace metalloid::cuda {

void LaunchList::add(const Module& module, const GridLaunch& grid, Address frames, bool canOverlap,
                     bool isIndependent) {
  const Entry entry{&module, grid.shape, canOverlap && !entries_.empty(), parameters_.size(), grid.parameter.size(),
                    frames};
  parameters_.insert(parameters_.end(), grid.parameter.begin(), grid.parameter.end());
  const uint64_t waits = !isIndependent;
  std::memcpy(&parameters_[entry.first + offsetof(passes::Geometry, waits)], &waits, sizeof waits);
  entries_.push_back(entry);
  canLastOverlap_ = canOverlap;
}

void LaunchList::clear() {
  entries_.clear();
  parameters_.clear();
  canLastOverlap_ = false;
}

std::array<const void*, 2> LaunchList::parametersOf(size_t index) const {
  return {&parameters_[entries_[index].first], &entries_[index].frames};
}

bool LaunchList::hasSameArguments(size_t index, const LaunchList& other) const {
  const Entry &own = entries_[index], &theirs = other.entries_[index];
  return own.shape == theirs.shape && own.frames == theirs.frames &&
         std::memcmp(&parameters_[own.first], &other.parameters_[theirs.first], own.size) == 0;
}

std::vector<uint64_t> LaunchList::signature() const {
  std::vector<uint64_t> serials(size());
  std::ranges::transform(entries_, serials.begin(), [](const Entry& entry) { return entry.module->serial(); });
  return serials;
}

void LaunchList::launchEach(Handle stream) const {
  for (size_t index = 0; index < size(); ++index)
    entries_[index].module->launch(stream, entries_[index].shape, parametersOf(index).data(), entries_[index].overlaps);
}

} // namespace metalloid::cuda
