#include "analyzers/planning/peers.h"

#include <algorithm>
#include <climits>

namespace plimsoll::planning {
namespace {

using RuleKind = PeerRule::Kind;

int CountIn(const absl::flat_hash_map<int, int>& tally, int domain) {
  const auto found = tally.find(domain);
  return found == tally.end() ? 0 : found->second;
}

bool Has(const std::vector<int>& ids, int id) { return std::ranges::find(ids, id) != ids.end(); }

}  // namespace

bool Peers::SpreadsOverSites(int batch) const {
  return std::ranges::any_of(
      roles_[batch].holds, [&](int id) { return rules_[id].kind == RuleKind::kSpread && rules_[id].key != kHostKey; });
}

bool Peers::TiedToHost(int batch) const {
  const auto ties = [&](int id) { return rules_[id].kind == RuleKind::kAffinity && rules_[id].key == kHostKey; };
  return std::ranges::any_of(roles_[batch].holds, ties) || std::ranges::any_of(roles_[batch].matches, ties);
}

int Peers::DomainOf(const Rule& rule, Spot spot) const {
  if (rule.profile != nullptr && !rule.profile->selects[spot.area]) return kNoDomain;
  return rule.key == kHostKey ? spot.host : domains_[rule.key][spot.area];
}

int Peers::Fewest(const Rule& rule) const {
  int fewest = INT_MAX;
  if (rule.key == kHostKey) {
    if (rule.endless || std::ssize(rule.matching) < rule.live_hosts) return 0;
    for (const auto& [host, count] : rule.matching) fewest = std::min(fewest, count);
    return fewest;
  }
  for (const int domain : rule.domains) fewest = std::min(fewest, CountIn(rule.matching, domain));
  for (const int area : rule.other_areas) {
    if (nodes_in_area_[area] > 0) fewest = std::min(fewest, CountIn(rule.matching, domains_[rule.key][area]));
  }
  return fewest;
}

// As in the scheduler, the first of a group that is drawn to itself may go anywhere.
bool Peers::AllowsAffinity(const Role& role, Spot spot, bool hosts_only) const {
  bool met = true;
  bool is_first = true;
  for (const int id : role.holds) {
    const Rule& rule = rules_[id];
    if (rule.kind != RuleKind::kAffinity || (hosts_only && rule.key != kHostKey)) continue;
    const int domain = DomainOf(rule, spot);
    if (domain == kNoDomain) return false;
    met = met && rule.matching.contains(domain);
    is_first = is_first && rule.matching.empty() && Has(role.matches, id);
  }
  return met || is_first;
}

bool Peers::Allows(int batch, Spot spot, bool hosts_only) const {
  const Role& role = roles_[batch];
  for (const int id : role.holds) {
    const Rule& rule = rules_[id];
    if (rule.kind == RuleKind::kAffinity || (hosts_only && rule.key != kHostKey)) continue;
    const int domain = DomainOf(rule, spot);
    const int there = CountIn(rule.matching, domain);
    if (rule.kind == RuleKind::kAntiAffinity) {
      if (there > 0) return false;
      continue;
    }
    const int after = there + (Has(role.matches, id) ? 1 : 0);
    if (domain == kNoDomain || (after > rule.max_skew && after - Fewest(rule) > rule.max_skew)) return false;
  }
  // The rules of the pods that are there already. Keeping to their host spread too means that the pods of a new node
  // may arrive in any order.
  for (const int id : role.matches) {
    const Rule& rule = rules_[id];
    const bool repels = rule.kind == RuleKind::kAntiAffinity;
    if ((!repels && !rule.endless) || (hosts_only && rule.key != kHostKey)) continue;
    const int domain = DomainOf(rule, spot);
    if (rule.holders.contains(domain) && (repels || CountIn(rule.matching, domain) >= rule.max_skew)) return false;
  }
  return AllowsAffinity(role, spot, hosts_only);
}

void Peers::Count(const Role& role, Spot spot, int change) {
  const auto add = [&](const Rule& rule, Tally& tally) {
    const int domain = DomainOf(rule, spot);
    if (domain != kNoDomain && (tally[domain] += change) == 0) tally.erase(domain);
  };
  for (const int id : role.matches) add(rules_[id], rules_[id].matching);
  for (const int id : role.holds) {
    Rule& rule = rules_[id];
    if (rule.kind == RuleKind::kAntiAffinity || rule.endless) add(rule, rule.holders);
  }
}

}  // namespace plimsoll::planning
