#include "check/dispatch_state.hpp"

#include "check/addresses.hpp"

namespace metalloid::check {
namespace {

bool isWrittenIn(const Epoch& epoch, Range addresses) {
  return std::ranges::any_of(epoch.dispatches, [&](const Dispatch& dispatch) {
    const passes::PreparedKernel& kernel = dispatch.kernel();
    for (size_t index = 0; index < kernel.uses.size(); ++index)
      if (kernel.uses[index].written && dispatch.buffers[index].addresses.overlaps(addresses)) return true;
    return kernel.followsPointers;
  });
}

} // namespace

DispatchState::DispatchState(Epoch& epoch, uint32_t position)
    : epoch(epoch), position(position), dispatch(epoch.dispatches[position]), handovers(dispatch.sites()) {
  for (const Object& object : dispatch.sites().objects) bounds.push_back({.size = object.size});
  bounds[unknownObject] = {.before = uint64_t(1) << 62, .size = UINT64_MAX, .isMonitored = 1};
  mayRace.resize(bounds.size());
  mayRace[unknownObject] = true;

  for (size_t index = 0; index < dispatch.buffers.size(); ++index) {
    const auto& [addresses, written] = dispatch.buffers[index];
    const ir::Binding& binding = dispatch.launch.bindings[index];
    const bool races = isWrittenIn(epoch, addresses);
    const uint64_t before = binding.address - addresses.begin;
    bounds[firstArgumentObject + index] = {binding.address, before, before + binding.length,
                                           races || (written && !written->isComplete())};
    mayRace[firstArgumentObject + index] = races;
  }
  isResident.resize(bounds.size(), true);
  if (!dispatch.kernel().followsPointers) return;
  const std::vector<Range> buffers = addressableBuffers();
  const size_t named = bounds.size();
  for (const Range addresses : buffers) bounds.push_back({addresses.begin, 0, addresses.size(), 1});
  mayRace.resize(bounds.size(), true);
  // If only the code for textures follows pointers, they lead to what is bound.
  isResident.resize(bounds.size(), !dispatch.resident);
  if (!dispatch.resident) return;
  for (const Range resident : dispatch.resident())
    for (auto buffer = std::ranges::upper_bound(buffers, resident.begin, {}, &Range::end);
         buffer != buffers.end() && buffer->overlaps(resident); ++buffer)
      isResident[named + (buffer - buffers.begin())] = true;
}

bool DispatchState::isUnbound(uint32_t object) const {
  const uint32_t index = object - firstArgumentObject;
  return index < dispatch.buffers.size() && bounds[object].origin == 0 && bounds[object].size == 0;
}

} // namespace metalloid::check
