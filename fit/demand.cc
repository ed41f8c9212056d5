#include "fit/demand.h"

#include <algorithm>

#include "fit/requests.h"
#include "model/quantity.h"

namespace plimsoll {

Demand Demand::Of(const Pod& pod) {
  const Placement& placement = *pod.placement;
  Demand demand{.requests = EffectiveRequests(*pod.spec),
                .overhead = RuntimeOverhead(*pod.spec),
                .tolerations = placement.tolerations,
                .bound = !pod.node.empty(),
                .device_claims = pod.spec->has_device_claims};
  if (pod.spec->priority > 0 || pod.spec->has_priority_class) demand.standing = Standing::kPreempts;
  if (pod.IsDaemon()) demand.standing = Standing::kDaemon;
  if (placement.affinity) {
    demand.terms.clear();
    for (const Requirements& term : *placement.affinity) {
      if (!term.empty()) demand.terms.emplace_back(term);
    }
  }
  demand.RequireLabels(placement.node_selector);
  if (demand.bound) demand.Require({{std::string(label::kNodeName), Operator::kIn, {pod.node}}});
  return demand;
}

void Demand::Require(const Requirements& requirements) {
  for (Selector& term : terms) term.Add(requirements);
}

void Demand::RequireLabels(const Labels& labels) {
  labels.ForEach([this](std::string_view key, std::string_view value) {
    for (Selector& term : terms) term.Add(key, ValueSet(value));
  });
}

int64_t Demand::Added(std::string_view resource) const {
  return SaturatingAdd(sidecars.Get(resource), overhead.Get(resource));
}

bool Demand::ContradictsItself() const {
  return std::ranges::none_of(terms, [](const Selector& term) { return term.IsSatisfiable(); });
}

Demand Demand::IgnoringTaints() const {
  Demand relaxed = *this;
  relaxed.tolerations = TolerateEverything();
  return relaxed;
}

Demand Demand::IgnoringResources() const {
  Demand relaxed = *this;
  relaxed.requests = relaxed.sidecars = relaxed.overhead = {};
  return relaxed;
}

Demand Demand::IgnoringLabels() const {
  Demand relaxed = *this;
  relaxed.terms = {Selector()};
  relaxed.accelerator = {};
  return relaxed;
}

std::string_view AcceleratorTypeLabel(const Pod& pod) {
  const std::string_view own = pod.labels.Get(label::kAcceleratorType);
  return own.empty() ? pod.labels.Get(label::kNebulaAcceleratorType) : own;
}

}  // namespace plimsoll
