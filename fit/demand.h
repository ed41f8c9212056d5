#pragma once

#include <cstdint>
#include <vector>

#include "model/accelerator.h"
#include "model/pod.h"

namespace plimsoll {

// Everything that a pod asks of one node. Questions such as "would it fit with a toleration?" are asked by editing a
// copy, so there is only one comparison.
struct Demand {
  // Which DaemonSets a pod has to share a node with.
  enum class Standing : uint8_t {
    kOrdinary,  // All that land there.
    kPreempts,  // On a live node, only the critical ones.
    kDaemon,    // None.
  };

  Resources requests;
  Resources sidecars;                       // The part of `requests` that the policy's sidecars account for.
  Resources overhead;                       // The part that its RuntimeClass adds.
  std::vector<Selector> terms{Selector()};  // Any one will do; with none, no node does.
  std::vector<Toleration> tolerations;
  AcceleratorType accelerator;  // Empty takes any.
  Standing standing = Standing::kOrdinary;
  bool bound = false;  // spec.nodeName is set, so NoSchedule taints do not apply.
  bool device_claims = false;
  bool foreign_scheduler = false;

  // The pod as the scheduler sees it. cluster/demand.h adds what the policy says.
  static Demand Of(const Pod& pod);

  // Both narrow every term.
  void Require(const Requirements& requirements);
  void RequireLabels(const Labels& labels);

  // What comes on top of the requests that the pod's author can lower.
  int64_t Added(std::string_view resource) const;

  bool WantsDevices() const { return !AcceleratorResourceIn(requests).empty(); }
  bool ContradictsItself() const;  // No labels at all could satisfy it.

  Demand IgnoringTaints() const;
  Demand IgnoringResources() const;
  Demand IgnoringLabels() const;  // The accelerator type too.
};

// The type in the pod's plimsoll.dev/accelerator-type label, or Nebula's, as written.
std::string_view AcceleratorTypeLabel(const Pod& pod);

}  // namespace plimsoll
