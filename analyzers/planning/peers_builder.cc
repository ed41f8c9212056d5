// Finds the distinct rules among the pods, and which pods each one counts.
#include <algorithm>
#include <tuple>

#include "analyzers/planning/peers.h"
#include "analyzers/planning/selector_index.h"

namespace plimsoll::planning {

class Peers::Builder {
 public:
  Builder(const Problem& problem, Peers& peers) : problem_(problem), peers_(peers) {}

  void Build() {
    NumberDomains();
    absl::flat_hash_map<const Pod*, int> batch_of;
    for (const Batch& batch : problem_.batches) {
      for (const Pod* pod : batch.pods) batch_of.emplace(pod, peers_.roles_.size());
      peers_.roles_.push_back({.holds = RulesOf(batch.sample(), batch.profile)});
    }
    std::vector<std::tuple<const Pod*, int, Role>> others;
    for (int host = 0; host < std::ssize(problem_.live); ++host) {
      for (const auto& pod : problem_.live[host].state->pods) {
        others.emplace_back(pod.get(), host, Role{batch_of.contains(pod.get()) ? std::vector<int>() : RulesOf(*pod)});
      }
    }
    if (peers_.rules_.empty()) return;

    for (size_t i = 0; i < problem_.batches.size(); ++i) {
      peers_.roles_[i].matches = Matching(problem_.batches[i].sample());
    }
    for (auto& [pod, host, role] : others) {
      const auto batch = batch_of.find(pod);
      if (batch == batch_of.end()) role.matches = Matching(*pod);
      // The scheduler leaves a pod that is being deleted out of spread, but not out of affinity.
      if (pod->deleting) std::erase_if(role.matches, [&](int id) { return peers_.rules_[id].profile != nullptr; });
      peers_.Count(batch == batch_of.end() ? role : peers_.roles_[batch->second], {host, host}, 1);
    }
  }

 private:
  static constexpr int kStaysPut = -1;

  void NumberDomains() {
    for (const std::string& key : problem_.topology_keys) {
      absl::flat_hash_map<std::string, int> numbers;
      std::vector<int>& domains = peers_.domains_.emplace_back();
      for (int area = 0; area < problem_.Areas(); ++area) {
        const auto value = problem_.LabelsOf(area).Find(key);
        domains.push_back(value ? numbers.try_emplace(std::string(*value), numbers.size()).first->second : kNoDomain);
      }
    }
  }

  // Of a pod that stays where it is, only anti-affinity still binds others.
  std::vector<int> RulesOf(const Pod& pod, int profile = kStaysPut) {
    std::vector<int> ids;
    for (const PeerRule& rule : pod.placement->peer_rules) {
      if (profile == kStaysPut && rule.kind != PeerRule::Kind::kAntiAffinity) continue;
      const bool spreads = rule.kind == PeerRule::Kind::kSpread;
      const auto [entry, is_new] = ids_.try_emplace({rule, pod.ns, spreads ? profile : kStaysPut}, ids_.size());
      if (is_new) AddRule(rule, pod.ns, spreads ? &problem_.profiles[profile] : nullptr);
      ids.push_back(entry->second);
    }
    return ids;
  }

  void AddRule(const PeerRule& written, const std::string& ns, const Profile* profile) {
    const int id = static_cast<int>(peers_.rules_.size());
    Rule rule{.kind = written.kind, .max_skew = written.max_skew, .profile = profile};
    const auto key = std::ranges::find(problem_.topology_keys, written.topology_key);
    if (key != problem_.topology_keys.end()) rule.key = static_cast<int>(key - problem_.topology_keys.begin());
    if (profile != nullptr) FindDomains(rule);
    peers_.rules_.push_back(std::move(rule));
    written_.push_back(&written);
    const bool own_namespace = written.namespaces.empty() && !written.namespace_selector;
    if (written.selector) index_.Add(id, own_namespace ? ns : "", *written.selector);
  }

  // The same for every rule of one profile and key, and worth remembering when there are thousands of nodes.
  void FindDomains(Rule& rule) {
    const auto [entry, is_new] = spreads_.try_emplace({rule.profile, rule.key});
    Rule& known = entry->second;
    for (int area = 0; is_new && area < problem_.Areas(); ++area) {
      const int domain = peers_.DomainOf(rule, {area, area});
      if (domain == kNoDomain) continue;
      const bool live = area < problem_.AreaOf(0);
      if (rule.key == kHostKey) {
        known.live_hosts += live ? 1 : 0;
        known.endless |= !live && rule.profile->may_use[area];
      } else if (std::ranges::find(known.domains, domain) == known.domains.end()) {
        const bool counts = live || rule.profile->may_use[area];
        (counts ? known.domains : known.other_areas).push_back(counts ? domain : area);
      }
    }
    rule.endless = known.endless;
    rule.live_hosts = known.live_hosts;
    rule.domains = known.domains;
    rule.other_areas = known.other_areas;
  }

  bool CoversNamespace(const PeerRule& rule, const std::string& ns) const {
    if (std::ranges::find(rule.namespaces, ns) != rule.namespaces.end()) return true;
    if (!rule.namespace_selector) return rule.namespaces.empty();
    const Namespace* known = problem_.snapshot.namespaces.Find(ns);
    const Labels labels = (known != nullptr ? known->labels : Labels()).With({{"kubernetes.io/metadata.name", ns}});
    return Selector(*rule.namespace_selector).Matches(labels);
  }

  const std::vector<int>& Matching(const Pod& pod) {
    const auto [entry, is_new] = matches_.try_emplace({pod.ns, pod.labels});
    if (is_new) {
      entry->second = index_.Matching(pod.ns, pod.labels);
      std::erase_if(entry->second, [&](int id) { return !CoversNamespace(*written_[id], pod.ns); });
    }
    return entry->second;
  }

  const Problem& problem_;
  Peers& peers_;
  absl::flat_hash_map<std::tuple<PeerRule, std::string, int>, int> ids_;
  std::vector<const PeerRule*> written_;
  SelectorIndex index_;
  absl::flat_hash_map<std::pair<const Profile*, int>, Rule> spreads_;
  absl::flat_hash_map<std::pair<std::string, Labels>, std::vector<int>> matches_;
};

Peers::Peers(const Problem& problem) : nodes_in_area_(problem.Areas()) { Builder(problem, *this).Build(); }

}  // namespace plimsoll::planning
