#include "webhook/pod_analyzers.h"

#include <fmt/core.h>

#include <algorithm>

namespace plimsoll {
namespace {

constexpr size_t kMostNames = 20;

}  // namespace

Snapshot UnderPolicy(Snapshot snapshot, Policy policy) {
  snapshot.policy = std::make_shared<const Policy>(std::move(policy));
  return snapshot;
}

Policy FitRulesAlone(Policy policy) {
  policy.mode = Action::kEnforce;
  policy.namespaces.clear();
  policy.exemptions.clear();
  policy.rules.clear();
  for (const char* rule : {"tier-unknown", "tier-forbidden", "accelerator-type-missing", "accelerator-squatting",
                           "memory-unit-suspicious", "pool-blocked", "verdict-unknown"}) {
    policy.rules[rule] = Action::kOff;
  }
  return policy;
}

void PodRollup::Add(const Pod& pod, const Observation& about) {
  groups_[{&about, pod.ns, pod.owner->kind, pod.owner->kind.empty() ? pod.name : pod.owner->name}].push_back(&pod);
}

void PodRollup::Report(const Observer& report) {
  for (auto& [key, pods] : groups_) {
    std::ranges::sort(pods, {}, &Pod::name);
    const Pod& first = *pods.front();
    Observation seen = *std::get<0>(key);
    seen.subject = fmt::format("Pod/{}/{}", first.ns, first.name);
    seen.Set("pods", static_cast<int64_t>(pods.size()));
    if (!first.owner->kind.empty()) seen.Set("owner", first.owner->kind + "/" + first.owner->name);
    if (pods.size() > 1) {
      seen.Note(Severity::kOk, fmt::format("The same goes for {} more of {} {}.", pods.size() - 1, first.owner->kind,
                                           first.owner->name));
      std::vector<std::string> names;
      for (size_t i = 0; i < std::min(pods.size(), kMostNames); ++i) names.push_back(pods[i]->name);
      seen.Set("names", std::move(names));
    }
    report(std::move(seen));
  }
}

}  // namespace plimsoll
