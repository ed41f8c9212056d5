#include "policy/policy.h"

#include <algorithm>
#include <array>

#include "model/text.h"

namespace plimsoll {
namespace {

bool Covers(const Exemption& exemption, std::string_view rule, const Subject& subject) {
  return (exemption.expires == 0 || subject.now < exemption.expires) &&
         (exemption.rules.empty() || std::ranges::find(exemption.rules, rule) != exemption.rules.end()) &&
         (exemption.namespaces.empty() || MatchesAnyGlob(exemption.namespaces, subject.ns)) &&
         (exemption.users.empty() || !subject.user || MatchesAnyGlob(exemption.users, *subject.user)) &&
         subject.labels.Contains(exemption.labels);
}

bool IsExempt(const Policy& policy, std::string_view rule, const Subject& subject) {
  return std::ranges::any_of(policy.exemptions, [&](const Exemption& each) { return Covers(each, rule, subject); });
}

Action Configured(const Policy& policy, std::string_view rule, Action usual, const std::string& ns) {
  const auto named = policy.rules.find(rule);
  for (const NamespacePolicy& entry : policy.namespaces) {
    if (!MatchesAnyGlob(entry.match, ns)) continue;
    if (const auto own = entry.rules.find(rule); own != entry.rules.end()) return own->second;
    if (entry.mode) return std::min(*entry.mode, named != policy.rules.end() ? named->second : usual);
  }
  return named != policy.rules.end() ? named->second : std::min(policy.mode, usual);
}

}  // namespace

std::string_view Name(Action action) {
  constexpr std::array<std::string_view, 4> kNames = {"off", "audit", "warn", "enforce"};
  return kNames.at(static_cast<size_t>(action));
}

bool Tier::Admits(const std::string& ns) const { return namespaces.empty() || MatchesAnyGlob(namespaces, ns); }

bool Tier::Includes(const Labels& labels, const std::vector<Taint>& node_taints) const {
  if (!node_selector.empty()) return labels.Contains(node_selector);
  const auto present = [&](const Taint& taint) {
    return std::ranges::any_of(node_taints, [&](const Taint& each) { return Tolerates({TolerationFor(taint)}, each); });
  };
  return !taints.empty() && std::ranges::all_of(taints, present);
}

bool Policy::Sidecars::Covers(std::string_view container) const {
  return std::ranges::find(containers, container) != containers.end();
}

const Tier* Policy::FindTier(std::string_view name) const {
  const auto found = std::ranges::find(tiers, name, &Tier::name);
  return found == tiers.end() ? nullptr : &*found;
}

const PoolPolicy* Policy::FindPool(std::string_view name) const {
  const auto found = std::ranges::find(pools, name, &PoolPolicy::name);
  return found == pools.end() ? nullptr : &*found;
}

Action Policy::ActionFor(std::string_view rule, Action usual, const Subject& subject) const {
  const Action action = Configured(*this, rule, usual, subject.ns);
  return IsExempt(*this, rule, subject) ? std::min(action, Action::kAudit) : action;
}

bool Policy::MayUse(const Tier& tier, const Subject& subject) const {
  return tier.Admits(subject.ns) || IsExempt(*this, kTierForbiddenRule, subject) ||
         Configured(*this, kTierForbiddenRule, Action::kEnforce, subject.ns) == Action::kOff;
}

}  // namespace plimsoll
