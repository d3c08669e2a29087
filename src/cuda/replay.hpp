// Programs commit the same kernels again and again. As a CUDA graph, those cost one launch, and a call for each grid
// whose arguments have changed.
#pragma once

#include "cuda/launch_list.hpp"

#include <map>
#include <memory>

namespace metalloid::cuda {

// For one stream. The context is current in every call, the destructor too.
class Replayer {
public:
  Replayer();
  ~Replayer();

  void launch(const LaunchList& list, Handle stream);

private:
  class Graph;

  struct Known {
    unsigned sightings = 0;
    uint64_t lastSeen = 0;
    std::unique_ptr<Graph> graph;
  };

  std::map<std::vector<uint64_t>, Known> known_; // by signature
  uint64_t clock_ = 0;
};

} // namespace metalloid::cuda
