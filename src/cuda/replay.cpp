#include "cuda/replay.hpp"

namespace metalloid::cuda {
namespace {

// Making a graph costs about as much as launching its grids a few times.
constexpr size_t fewestGrids = 4, sightingsForAGraph = 3, mostKnown = 64;

template <auto Driver::* Destroy> struct Destroyer {
  void operator()(Handle handle) const { (driver().*Destroy).attempt(handle); }
};

} // namespace

class Replayer::Graph {
public:
  explicit Graph(const LaunchList& list) : last_(list), nodes_(list.size()) {
    Handle made = nullptr;
    driver().cuGraphCreate(&made, 0);
    graph_.reset(made);
    for (size_t index = 0; index < list.size(); ++index) {
      describe(list, index,
               [&](const KernelNode* node) { driver().cuGraphAddKernelNode(&nodes_[index], made, nullptr, 0, node); });
      const GraphEdge edge = list[index].overlaps ? GraphEdge::programmatic() : GraphEdge();
      if (index > 0) driver().cuGraphAddDependencies(made, &nodes_[index - 1], &nodes_[index], &edge, 1);
    }
    driver().cuGraphInstantiateWithFlags(&made, graph_.get(), 0);
    instance_.reset(made);
  }

  // A change does not affect launches that are already in the stream.
  void launch(const LaunchList& list, Handle stream) {
    for (size_t index = 0; index < list.size(); ++index)
      if (!list.hasSameArguments(index, last_))
        describe(list, index, [&](const KernelNode* node) {
          driver().cuGraphExecKernelNodeSetParams(instance_.get(), nodes_[index], node);
        });
    last_ = list;
    driver().cuGraphLaunch(instance_.get(), stream);
  }

private:
  template <class Use> static void describe(const LaunchList& list, size_t index, Use use) {
    const auto parameters = list.parametersOf(index);
    const KernelNode node = list[index].module->nodeOf(list[index].shape, parameters.data());
    use(&node);
  }

  LaunchList last_;
  std::vector<Handle> nodes_;
  std::unique_ptr<void, Destroyer<&Driver::cuGraphDestroy>> graph_;
  std::unique_ptr<void, Destroyer<&Driver::cuGraphExecDestroy>> instance_;
};

Replayer::Replayer() = default;
Replayer::~Replayer() = default;

void Replayer::launch(const LaunchList& list, Handle stream) {
  if (list.size() < fewestGrids || !driver().hasGraphs) return list.launchEach(stream);
  if (known_.size() > mostKnown)
    known_.erase(std::ranges::min_element(known_, {}, [](const auto& entry) { return entry.second.lastSeen; }));
  Known& known = known_[list.signature()];
  known.lastSeen = ++clock_;
  if (++known.sightings < sightingsForAGraph) return list.launchEach(stream);
  // A graph that fails halfway through a change is dropped.
  std::unique_ptr<Graph> graph = known.graph ? std::move(known.graph) : std::make_unique<Graph>(list);
  graph->launch(list, stream);
  known.graph = std::move(graph);
}

} // namespace metalloid::cuda
