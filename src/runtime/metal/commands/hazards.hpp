// Which encoders of one command buffer a Mac would keep in order, for the checker. Here all of them are.
#pragma once

#include "metal/resources/buffer.hpp"

#include <map>

namespace metalloid::runtime {

class Hazards {
public:
  // These four are about the open encoder. `addresses` are those that it surely touches.
  void use(const State<MTL::Allocation>& allocation, Range addresses, bool writes);
  // Programs keep many arrays in one buffer, so of one with no known length only the start counts.
  void useAt(const State<MTL::Allocation>& allocation, uint64_t start, bool writes) {
    use(allocation, {start, start + 1}, writes);
  }
  void waitFor(const MTL::Fence* fence);
  void update(const MTL::Fence* fence) { updated_.push_back(fence); }

  // The uses of untracked resources that nothing orders after an earlier encoder's.
  std::vector<check::Misuse> endEncoder();

private:
  // A flag for each, by its place in the command buffer.
  using Encoders = std::vector<bool>;

  struct Use {
    const State<MTL::Allocation>* allocation;
    Range addresses;
    bool writes;
    size_t encoder;

    auto operator<=>(const Use&) const = default;
  };

  bool follows(size_t encoder) const { return encoder < followed_.size() && followed_[encoder]; }
  static void join(Encoders& into, const Encoders& more);

  std::vector<Use> uses_;
  Encoders followed_;
  std::vector<const MTL::Fence*> updated_;

  std::vector<Encoders> ended_; // each with itself and those that it follows
  std::map<const MTL::Fence*, Encoders> fences_;
  std::map<const engine::Memory*, std::vector<Use>> history_;
};

} // namespace metalloid::runtime
