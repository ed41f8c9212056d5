// The parts of a pod that bear on where it can run. Images, commands and environment never enter the model.
#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "model/labels.h"
#include "model/selector.h"
#include "model/taint.h"
#include "model/time.h"

namespace plimsoll {

// Resources as a manifest lists them: sorted by name, in thousandths of a unit, explicit zeros kept.
// Only their sum is rounded (fit/requests.h), which is why this is not a Resources.
using MilliList = std::vector<std::pair<std::string, int64_t>>;

std::optional<int64_t> FindMilli(const MilliList& list, std::string_view name);
int64_t& MilliOf(MilliList& list, std::string_view name);  // Adds a zero entry if there is none.

struct Container {
  enum class Role : uint8_t { kApp, kInit, kSidecar };

  std::string name;
  MilliList requests;  // A limit stands in for a missing request.
  MilliList held;      // What the kubelet still grants, only while a resize makes that differ from `requests`.
  Role role = Role::kApp;

  bool operator==(const Container&) const = default;
  template <typename H>
  friend H AbslHashValue(H hash, const Container& container) {
    return H::combine(std::move(hash), container.name, container.requests, container.held, container.role);
  }
};

// A required inter-pod affinity or anti-affinity term, or a topology spread constraint.
struct PeerRule {
  enum class Kind : uint8_t { kAffinity, kAntiAffinity, kSpread };

  Kind kind = Kind::kAffinity;
  std::string topology_key;
  std::optional<Requirements> selector;            // Unset matches no pod.
  std::vector<std::string> namespaces;             // With no namespace selector, empty means the pod's own.
  std::optional<Requirements> namespace_selector;  // Adds to `namespaces`.
  int32_t max_skew = 1;

  bool operator==(const PeerRule&) const = default;
  template <typename H>
  friend H AbslHashValue(H hash, const PeerRule& rule) {
    if (rule.selector) hash = H::combine(std::move(hash), *rule.selector);
    return H::combine(std::move(hash), rule.kind, rule.topology_key);
  }
};

struct Preference {
  int32_t weight = 0;
  Requirements term;

  bool operator==(const Preference&) const = default;
  template <typename H>
  friend H AbslHashValue(H hash, const Preference& preference) {
    return H::combine(std::move(hash), preference.weight, preference.term);
  }
};

struct Placement {
  Labels node_selector;
  std::optional<std::vector<Requirements>> affinity;  // Required terms: any one will do, and an empty one never does.
  std::vector<Preference> preferences;
  std::vector<Toleration> tolerations;
  std::vector<PeerRule> peer_rules;
  bool has_soft_peer_rules = false;  // Preferred pod (anti-)affinity, or spread that is ScheduleAnyway.

  bool operator==(const Placement&) const = default;
  template <typename H>
  friend H AbslHashValue(H hash, const Placement& placement) {
    if (placement.affinity) hash = H::combine(std::move(hash), *placement.affinity);
    return H::combine(std::move(hash), placement.node_selector, placement.preferences, placement.tolerations,
                      placement.peer_rules);
  }
};

struct PodSpec {
  std::vector<Container> containers;  // Init containers and native sidecars in their order, then app containers.
  MilliList pod_requests;
  MilliList pod_limits;
  MilliList overhead;
  std::string scheduler;  // Empty for the default scheduler.
  int32_t priority = 0;
  bool has_priority_class = false;  // It names a class that admission has not yet turned into `priority`.
  bool system_critical = false;
  bool has_device_claims = false;  // Dynamic resource allocation.
  bool has_volume_claims = false;
  bool gated = false;
  bool resize_infeasible = false;

  bool operator==(const PodSpec&) const = default;
  template <typename H>
  friend H AbslHashValue(H hash, const PodSpec& spec) {
    return H::combine(std::move(hash), spec.containers, spec.pod_requests, spec.pod_limits, spec.overhead,
                      spec.scheduler, spec.priority);
  }
};

// The controller of a pod; both fields are empty for a bare pod.
struct Owner {
  std::string kind;
  std::string name;

  bool operator==(const Owner&) const = default;
  template <typename H>
  friend H AbslHashValue(H hash, const Owner& owner) {
    return H::combine(std::move(hash), owner.kind, owner.name);
  }
};

// A pod or a pod template. The large parts are immutable and never null, so that replicas can share them.
struct Pod {
  std::string ns;
  std::string name;
  std::string node;  // spec.nodeName
  Labels labels;
  std::shared_ptr<const Owner> owner;
  std::shared_ptr<const PodSpec> spec;
  std::shared_ptr<const Placement> placement;
  uint64_t uid = 0;  // A hash of metadata.uid; zero if there is none.
  UnixSeconds created = 0;
  uint8_t numa_zones = 0;  // Bit n: Koordinator allocated the pod on NUMA zone n.
  bool mirror = false;
  bool finished = false;  // Succeeded or Failed: it holds nothing.
  bool deleting = false;
  bool do_not_disrupt = false;

  bool IsDaemon() const { return owner->kind == "DaemonSet"; }
  // Of a controller whose pods the scheduler spreads by default.
  bool IsReplica() const {
    return owner->kind == "ReplicaSet" || owner->kind == "StatefulSet" || owner->kind == "ReplicationController";
  }
  bool operator==(const Pod&) const = default;  // The shared parts compare by address.
};

// Anything that admission judges: a Pod, or a controller with a pod template.
struct Workload {
  std::string kind;
  Pod pod;               // For a controller: its template, under the controller's namespace, name and owner.
  int64_t replicas = 1;  // How many run at once; zero when suspended or scaled to zero.

  bool IsTemplate() const { return kind != "Pod"; }
  // A Deployment's ReplicaSet or a CronJob's Job.
  bool IsOffspring() const { return IsTemplate() && (pod.owner->kind == "Deployment" || pod.owner->kind == "CronJob"); }
  bool IsDaemon() const { return kind == "DaemonSet" || pod.IsDaemon(); }
};

}  // namespace plimsoll
