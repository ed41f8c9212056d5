// Accelerators that no pod has requested, and their share of the price of their nodes.
#include <fmt/core.h>

#include <algorithm>

#include "analyzers/checks.h"
#include "model/text.h"

namespace plimsoll {
namespace {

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

}  // namespace

void AnalyzeIdleAccelerators(const Survey& survey, const Observer& report) {
  if (IsUnreadable(survey.snapshot, Kind::kPod)) return;
  for (const SurveyedPool& pool : survey.pools) {
    int64_t devices = 0;
    int64_t idle = 0;
    int64_t unpriced = 0;
    double cost = 0;
    std::vector<std::string> idle_nodes;
    pool.ForEachNode([&](const Node& node) {
      if (node.accelerator.count == 0 || node.deleting) return;
      const NodeState& state = *survey.snapshot.nodes.Find(node.name);
      const int64_t free = IdleDevices(state);
      devices += node.accelerator.count;
      idle += free;
      if (state.price == 0) unpriced += free;
      cost += state.price * static_cast<double>(free) / static_cast<double>(node.accelerator.count);
      if (free > 0 && AcceleratorResourceIn(state.requested).empty()) idle_nodes.push_back(node.name);
    });
    if (devices == 0) continue;
    SortUnique(idle_nodes);
    Observation seen = pool.Blank();
    seen.Note(idle > 0 ? Severity::kInfo : Severity::kOk,
              fmt::format("{} of {} idle{}{}.", idle, Counted(devices, "accelerator"),
                          cost > 0 ? ", costing " + FormatHourly(cost) : "",
                          unpriced > 0 ? fmt::format(" ({} with no known price)", unpriced) : ""));
    if (!idle_nodes.empty()) {
      seen.Note(Severity::kWarning, fmt::format("No pod requests any on {}.", Listed(idle_nodes, 4)),
                "plimsoll plan --consolidate shows which nodes could go.");
    }
    seen.Set("devices", devices);
    seen.Set("idleDevices", idle);
    if (idle == 0 || unpriced < idle) seen.Set("hourlyCost", Tidy(cost));
    seen.Set("idleNodes", std::move(idle_nodes));
    report(std::move(seen));
  }
}

}  // namespace plimsoll
