#include "analyzers/shares.h"

#include <algorithm>

#include "cluster/pool_load.h"

namespace plimsoll {

int64_t IdleDevices(const NodeState& state) {
  const Node& node = *state.node;
  const std::string& resource = node.accelerator.resource;
  const int64_t devices = node.allocatable.Get(resource);
  int64_t idle = devices - state.requested.Get(resource);
  // Neuron advertises the same devices a second time as cores.
  for (const auto& [name, amount] : state.requested.others) {
    const int64_t parts = node.allocatable.Get(name);
    if (name != resource && name.starts_with(resource) && parts > 0) idle -= (amount * devices + parts - 1) / parts;
  }
  return std::max<int64_t>(idle, 0);
}

double DominantShare(const Resources& requests, const Resources& offered) {
  double share = 0;
  requests.ForEach([&](std::string_view resource, int64_t need) {
    if (IsLoadResource(resource) && offered.Get(resource) > 0) {
      share = std::max(share, static_cast<double>(need) / static_cast<double>(offered.Get(resource)));
    }
  });
  return std::min(share, 1.0);
}

}  // namespace plimsoll
