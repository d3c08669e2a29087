#include "check/scene.hpp"

#include "check/addresses.hpp"

namespace metalloid::check {
namespace {

bool isWrittenIn(const Window& window, Range addresses) {
  return std::ranges::any_of(window.subjects, [&](const Subject& subject) {
    const passes::PreparedKernel& kernel = subject.kernel();
    for (size_t index = 0; index < kernel.uses.size(); ++index)
      if (kernel.uses[index].written && subject.buffers[index].addresses.overlaps(addresses)) return true;
    return kernel.followsPointers;
  });
}

} // namespace

Scene::Scene(Window& window, uint32_t dispatch)
    : window(window), dispatch(dispatch), subject(window.subjects[dispatch]), handovers(subject.sites()) {
  for (const Object& object : subject.sites().objects) bounds.push_back({.size = object.size});
  bounds[unknownObject] = {.before = uint64_t(1) << 62, .size = UINT64_MAX, .isWatched = 1};
  mayRace.resize(bounds.size());
  mayRace[unknownObject] = true;

  for (size_t index = 0; index < subject.buffers.size(); ++index) {
    const auto& [addresses, written] = subject.buffers[index];
    const ir::Binding& binding = subject.launch.bindings[index];
    const bool races = isWrittenIn(window, addresses);
    const uint64_t before = binding.address - addresses.begin;
    bounds[firstArgumentObject + index] = {binding.address, before, before + binding.length,
                                           races || (written && !written->isComplete())};
    mayRace[firstArgumentObject + index] = races;
  }
  if (!subject.kernel().followsPointers) return;
  for (const Range addresses : addressableBuffers()) bounds.push_back({addresses.begin, 0, addresses.size(), 1});
  mayRace.resize(bounds.size(), true);
}

bool Scene::isUnbound(uint32_t object) const {
  const uint32_t index = object - firstArgumentObject;
  return index < subject.buffers.size() && bounds[object].origin == 0 && bounds[object].size == 0;
}

} // namespace metalloid::check
