// Accelerators that no pod has requested, and their share of the price of their nodes.
#include <fmt/core.h>

#include "analyzers/checks.h"
#include "analyzers/shares.h"
#include "model/text.h"

namespace plimsoll {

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
      seen.Note(Severity::kWarning, fmt::format("Wholly idle: {}.", Listed(idle_nodes, 4)),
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
