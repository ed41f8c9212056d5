// A snapshot and some pods, reduced to numbered things so that packing compares no labels. Private to planning/.
#pragma once

#include <cstdint>
#include <memory>
#include <string>
#include <vector>

#include "cluster/snapshot.h"

namespace plimsoll::planning {

// The selectors and tolerations that some pods share, with the fit engine's answer for every place.
struct Profile {
  Demand demand;                 // Without resources.
  uint64_t forbidden_tiers = 0;  // As in NodeState::tiers.
  bool spreads = false;          // Some of its pods have a topology spread constraint.
  std::vector<bool> selects;     // By area: the labels match. For a site, exact only if `spreads`.
  std::vector<bool> may_use;     // By area: the taints and tiers allow it too, on at least one offer of a site.
  std::vector<bool> offers;      // The same, by offer.
};

// Interchangeable pods.
struct Batch {
  Demand demand;
  int profile = 0;
  std::vector<const Pod*> pods;

  const Pod& sample() const { return *pods.front(); }
};

struct LiveNode {
  const NodeState* state = nullptr;
  const Shape* shape = nullptr;
  Resources free;  // Less what DaemonSets have yet to take.
};

// One instance type at one site.
struct Offer {
  const Shape* shape = nullptr;
  int site = 0;
  int twin = 0;     // Shared by the offers of any site that have the same room and cost.
  double cost = 0;  // The price or, with none, a stand-in that grows with size and exceeds any price.
  Resources room;
  std::vector<int64_t> charge;  // Against each of its pool's limits.
};

// New nodes that selectors on open labels and topology rules cannot tell apart: one pool, one zone, and so on.
struct Site {
  int pool = 0;
  int zone = 0;         // Numbered across pools.
  Labels labels;        // Those chosen at launch, and the value of each topology key.
  int first_offer = 0;  // Its offers run from cheapest to dearest. None is beaten by another in every respect.
  int end_offer = 0;
};

struct LaunchPool {
  const ShapeGroup* group = nullptr;
  int32_t weight = 0;
  std::string closed;  // Why it launches nothing, whatever its limits; empty if it may launch.
  std::vector<std::string> limited;
  std::vector<int64_t> headroom;  // For each resource in `limited`.
};

// An area is a live node or a site, numbered in that order.
struct Problem {
  // `running` pods are those that might be moved: they count as unbound, at their real size.
  Problem(const Snapshot& cluster, const std::vector<const Pod*>& waiting, const std::vector<const Pod*>& running,
          UnixSeconds time);

  int AreaOf(int site) const { return static_cast<int>(live.size()) + site; }
  int Areas() const { return AreaOf(static_cast<int>(sites.size())); }
  const Labels& LabelsOf(int area) const;
  const Profile& ProfileOf(int batch) const { return profiles[batches[batch].profile]; }
  const Resources& Need(int batch) const { return batches[batch].demand.requests; }
  int32_t WeightOf(int site) const { return pools[sites[site].pool].weight; }

  // Whether one pod may have that much at all, where the policy caps a pool's shared devices.
  bool WithinCaps(int batch, const Shape& shape) const;

  const Snapshot& snapshot;
  UnixSeconds now;
  std::vector<Profile> profiles;
  std::vector<Batch> batches;  // Those of waiting pods come first.
  int waiting_batches = 0;
  std::vector<std::string> topology_keys;  // All but the host name.
  std::vector<LiveNode> live;              // In the order in which to fill them.
  std::vector<LaunchPool> pools;
  std::vector<Site> sites;
  std::vector<Offer> offers;
  int twins = 0;
  int zones = 0;
  Inventory::Groups variants;  // Owns the offers' shapes.
};

}  // namespace plimsoll::planning
