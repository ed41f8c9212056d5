// Each accelerator pool has a device plugin that selects its nodes and tolerates its taints.
#include <absl/strings/match.h>
#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "analyzers/checks.h"
#include "fit/boot_labels.h"
#include "model/text.h"

namespace plimsoll {
namespace {

// A word in a plugin's name, and how the resources that it advertises begin. The first match counts.
constexpr auto kVendors = std::to_array<std::pair<std::string_view, std::string_view>>({
    {"nvidia", "nvidia.com/"},
    {"nvdp", "nvidia.com/"},
    {"neuron", "aws.amazon.com/neuron"},
    {"amd", "amd.com/"},
    {"habana", "habana.ai/"},
    {"intel", "gpu.intel.com/"},
    {"tpu", "google.com/tpu"},
    {"gpu", "nvidia.com/"},
});

// Images never enter the model, so a plugin is known by its name and labels.
bool Advertises(const Pod& daemon, std::string_view resource) {
  const std::string names = fmt::format("{} {} {} {}", daemon.name, daemon.labels.Get("app.kubernetes.io/name"),
                                        daemon.labels.Get("app"), daemon.labels.Get("name"));
  if (!absl::StrContains(names, "device-plugin") || absl::StrContains(names, "mps-control")) return false;
  const auto* vendor =
      std::ranges::find_if(kVendors, [&](const auto& each) { return names.find(each.first) != std::string::npos; });
  return vendor != kVendors.end() && resource.starts_with(vendor->second);
}

// A launchable shape cannot show the labels that feature discovery adds, so those are taken as met.
bool Selects(const Demand& plugin, const Shape& shape) {
  return std::ranges::any_of(plugin.terms, [&](const Selector& term) {
    return LabelsMatch(shape.pool->IsLive() ? term : WithoutBootLabels(term), shape);
  });
}

void NotePlugins(const Survey& survey, const Shape& shape, bool advertises_now, Observation& seen) {
  const std::string_view resource = DeviceResourceOf(*shape.machine);
  std::vector<std::string> elsewhere;
  std::string repelled;
  std::vector<Taint> taints;
  for (const Workload* each : survey.snapshot.daemon_sets.Sorted()) {
    if (!Advertises(each->pod, resource)) continue;
    const std::string name = each->pod.ns + "/" + each->pod.name;
    const Demand plugin = Demand::Of(each->pod);
    if (!Selects(plugin, shape)) {
      elsewhere.push_back(name);
    } else if (const Mismatch mismatch = Compare(plugin, shape); mismatch.untolerated.empty()) {
      seen.Set("daemonSet", name);
      return seen.Note(Severity::kOk, fmt::format("{} selects and tolerates its nodes.", name));
    } else if (repelled.empty()) {
      repelled = name;
      taints = mismatch.untolerated;
    }
  }
  if (!repelled.empty()) {
    seen.Set("daemonSet", repelled);
    seen.Set("taints", DescribeEach(taints));
    seen.Note(Severity::kCritical,
              fmt::format("The device plugin {} does not tolerate {}, so new nodes will advertise no {}.", repelled,
                          Listed(DescribeEach(taints)), resource),
              fmt::format("Add to the DaemonSet's tolerations: {}.", DescribeTolerationsFor(taints)));
  } else if (advertises_now) {
    seen.Note(Severity::kOk, fmt::format("Its nodes advertise {}.", resource));
  } else if (!elsewhere.empty()) {
    seen.Note(Severity::kWarning, fmt::format("The device plugin {} does not select its nodes.", Listed(elsewhere)),
              "Widen the DaemonSet's node selector, or label the pool.");
  } else {
    seen.Note(Severity::kInfo, fmt::format("No DaemonSet is named like a device plugin for {}.", resource),
              "Install one, unless the node image has it built in.");
  }
}

}  // namespace

void AnalyzeDevicePlugin(const Survey& survey, const Observer& report) {
  if (IsUnreadable(survey.snapshot, Kind::kDaemonSet)) return;
  for (const SurveyedPool& pool : survey.pools) {
    if (!pool.IsForAccelerators()) continue;
    bool advertises_now = false;
    pool.ForEachNode([&](const Node& node) { advertises_now |= node.accelerator.count > 0; });
    // The groups differ in their taints, and the worst of them speaks for the pool.
    Observation worst;
    for (const auto& group : pool.groups) {
      const auto shape =
          std::ranges::find_if(group->shapes(), [](const Shape& each) { return each.machine->accelerator.Present(); });
      if (shape == group->shapes().end()) continue;
      // A node that has its devices needs no advice, even if it has since been tainted.
      if (!worst.message.empty() && group->pool().IsLive() && shape->machine->accelerator.count > 0) continue;
      Observation seen = pool.Blank();
      NotePlugins(survey, *shape, advertises_now, seen);
      if (worst.message.empty() || seen.severity > worst.severity) worst = std::move(seen);
    }
    report(std::move(worst));
  }
}

}  // namespace plimsoll
