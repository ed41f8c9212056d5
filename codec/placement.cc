#include "codec/placement.h"

#include <fmt/core.h>

#include "codec/fields.h"
#include "model/text.h"

namespace plimsoll {
namespace {

constexpr std::string_view kRequired = "requiredDuringSchedulingIgnoredDuringExecution";
constexpr std::string_view kPreferred = "preferredDuringSchedulingIgnoredDuringExecution";

// Every rule is tried on every pool, so their number bounds the time that one pod can take.
class RuleBudget {
 public:
  explicit RuleBudget(Value spec) : spec_(spec) {}

  void Spend(size_t rules) {
    if ((spent_ += rules) > kMost) {
      spec_.Fail(fmt::format("more than {} selectors, affinity rules and tolerations", kMost));
    }
  }

 private:
  static constexpr size_t kMost = 1024;

  Value spec_;
  size_t spent_ = 0;
};

Requirements DecodeNodeTerm(Value term, RuleBudget& budget) {
  Requirements requirements = DecodeRequirements(term["matchExpressions"]);
  for (Requirement& field : DecodeRequirements(term["matchFields"])) {
    field.key = label::kNodeName;  // The only field that the API accepts.
    requirements.push_back(std::move(field));
  }
  budget.Spend(1 + requirements.size());
  return requirements;
}

Toleration DecodeToleration(Value item) {
  Toleration toleration{item["key"].Text(), item["value"].Text(), Operator::kIn, DecodeEffect(item["effect"])};
  const std::string_view name = item["operator"].View();
  if (name.empty() || name == "Equal") return toleration;
  if (name != "Exists" && name != "Gt" && name != "Lt") {
    item["operator"].Fail(Quoted(name) + " is not an operator; use Equal or Exists");
  }
  toleration.op = *ParseOperator(name);
  return toleration;
}

PeerRule DecodePeerRule(PeerRule::Kind kind, Value item, const Labels& labels, RuleBudget& budget) {
  budget.Spend(1);
  PeerRule rule{.kind = kind,
                .topology_key = item["topologyKey"].Text(),
                .selector = DecodeLabelSelector(item["labelSelector"]),
                .namespaces = item["namespaces"].Texts(),
                .namespace_selector = DecodeLabelSelector(item["namespaceSelector"]),
                .max_skew = static_cast<int32_t>(item["maxSkew"].Integer(1))};
  if (!rule.selector) return rule;
  const auto add_own = [&](Value keys, Operator op) {
    for (const std::string& key : keys.Texts()) {
      budget.Spend(1);
      if (const auto value = labels.Find(key)) rule.selector->push_back({key, op, {std::string(*value)}});
    }
  };
  add_own(item["matchLabelKeys"], Operator::kIn);
  add_own(item["mismatchLabelKeys"], Operator::kNotIn);
  return rule;
}

}  // namespace

Placement DecodePlacement(Value spec, const Labels& labels) {
  Placement placement{.node_selector = DecodeLabels(spec["nodeSelector"])};
  RuleBudget budget(spec);
  budget.Spend(spec["nodeSelector"].Count());
  const Value affinity = spec["affinity"];
  const Value nodes = affinity["nodeAffinity"];
  if (const Value required = nodes[kRequired]) {
    placement.affinity.emplace();
    for (const Value term : required["nodeSelectorTerms"].Items()) {
      placement.affinity->push_back(DecodeNodeTerm(term, budget));
    }
  }
  for (const Value item : nodes[kPreferred].Items()) {
    placement.preferences.push_back(
        {static_cast<int32_t>(item["weight"].Integer()), DecodeNodeTerm(item["preference"], budget)});
  }
  const Value tolerations = spec["tolerations"];
  budget.Spend(tolerations.Count());
  placement.tolerations.reserve(tolerations.Count());
  for (const Value item : tolerations.Items()) placement.tolerations.push_back(DecodeToleration(item));

  const auto add_peers = [&](PeerRule::Kind kind, Value peers) {
    for (const Value item : peers[kRequired].Items()) {
      placement.peer_rules.push_back(DecodePeerRule(kind, item, labels, budget));
    }
    placement.has_soft_peer_rules |= !peers[kPreferred].Items().empty();
  };
  add_peers(PeerRule::Kind::kAffinity, affinity["podAffinity"]);
  add_peers(PeerRule::Kind::kAntiAffinity, affinity["podAntiAffinity"]);
  for (const Value item : spec["topologySpreadConstraints"].Items()) {
    if (item["whenUnsatisfiable"].View() == "ScheduleAnyway") {
      placement.has_soft_peer_rules = true;
    } else {
      placement.peer_rules.push_back(DecodePeerRule(PeerRule::Kind::kSpread, item, labels, budget));
    }
  }
  return placement;
}

}  // namespace plimsoll
