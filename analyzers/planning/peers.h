// Rules between pods: required affinity and anti-affinity, and topology spread.
#pragma once

#include <absl/container/flat_hash_map.h>

#include <vector>

#include "analyzers/planning/problem.h"

namespace plimsoll::planning {

// A node, live or planned. A live node's host and area are the same number.
struct Spot {
  int host = 0;
  int area = 0;
};

// Counts pods by topology domain, starting from those that run now.
class Peers {
 public:
  explicit Peers(const Problem& problem);

  // Whether any rule belongs to the batch or counts it. If not, the calls below can be skipped.
  bool Involves(int batch) const { return !roles_[batch].holds.empty() || !roles_[batch].matches.empty(); }
  bool SpreadsOverSites(int batch) const;
  bool TiedToHost(int batch) const;  // It needs a peer on its node, or may be such a peer.

  // With `hosts_only`, rules on zones and other wider domains are taken as met.
  bool Allows(int batch, Spot spot, bool hosts_only = false) const;

  void Count(int batch, Spot spot, int change) { Count(roles_[batch], spot, change); }
  void CountNode(int area, int change) { nodes_in_area_[area] += change; }

 private:
  using Tally = absl::flat_hash_map<int, int>;  // By domain, with no zeros.
  static constexpr int kHostKey = -1;
  static constexpr int kNoDomain = -1;

  // One distinct rule.
  struct Rule {
    PeerRule::Kind kind = PeerRule::Kind::kAffinity;
    int key = kHostKey;  // In Problem::topology_keys.
    int max_skew = 1;
    const Profile* profile = nullptr;  // Spread counts only the nodes that its pod selects.
    Tally matching;                    // The pods that its selector matches.
    Tally holders;                     // The pods that carry it.
    bool endless = false;              // Spread: one more empty host can always be launched.
    int live_hosts = 0;                // Spread over hosts: how many there are.
    std::vector<int> domains;          // Wider spread: those with nodes, or where its pod could launch one.
    std::vector<int> other_areas;      // Wider spread: sites that add a domain once another pod launches there.
  };

  // Indexes into `rules_`.
  struct Role {
    std::vector<int> holds;
    std::vector<int> matches;
  };

  class Builder;

  int DomainOf(const Rule& rule, Spot spot) const;
  int Fewest(const Rule& rule) const;
  bool AllowsAffinity(const Role& role, Spot spot, bool hosts_only) const;
  void Count(const Role& role, Spot spot, int change);

  std::vector<Rule> rules_;
  std::vector<Role> roles_;                // By batch.
  std::vector<std::vector<int>> domains_;  // By key, then area.
  std::vector<int> nodes_in_area_;         // Planned nodes only.
};

}  // namespace plimsoll::planning
