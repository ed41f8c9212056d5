// Accelerator nodes that offer pods no devices, or fewer than they have.
#include <fmt/core.h>

#include "analyzers/checks.h"
#include "model/text.h"

namespace plimsoll {

void AnalyzeAdvertisedDevices(const Survey& survey, const Observer& report) {
  survey.snapshot.nodes.ForEach([&](const NodeState& state) {
    const Node& node = *state.node;
    const std::string_view resource = DeviceResourceOf(node);
    if (resource.empty() || node.deleting) return;
    const int64_t advertised = node.allocatable.Get(resource);
    const bool none = AcceleratorResourceIn(node.allocatable).empty();
    if (!none && advertised >= node.accelerator.count) return;
    // Under dynamic resource allocation the devices are in ResourceSlices, not on the node.
    if (std::ranges::any_of(state.pods, [](const auto& pod) { return pod->spec->has_device_claims; })) return;

    Observation seen{.subject = "Node/" + node.name, .pool = state.pool};
    seen.Set("resource", std::string(resource));
    seen.Set("advertised", advertised);
    if (state.price > 0) seen.Set("hourlyCost", Tidy(state.price));
    if (!none) {
      seen.Note(Severity::kWarning,
                fmt::format("Only {} of its {} {} are healthy.", advertised, node.accelerator.count, resource),
                "Read the device plugin's log on this node.");
      return report(std::move(seen));
    }
    const UnixSeconds age = survey.now - node.created;
    const bool starting = node.created != 0 && age <= survey.policy.analysis.ready_within_seconds;
    if (node.created != 0) seen.Set("ageMinutes", age / 60);
    seen.Note(starting ? Severity::kInfo : Severity::kCritical,
              fmt::format("It has accelerators but advertises zero {}{}{}.", resource,
                          node.created != 0 ? fmt::format(", {} after it joined", FormatAge(age)) : "",
                          state.price > 0 ? ", and costs " + FormatHourly(state.price) : ""),
              starting ? "" : "Check that the driver and the device plugin run on it.");
    report(std::move(seen));
  });
}

}  // namespace plimsoll
