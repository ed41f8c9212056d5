// An explanation as JSON.
#include <nlohmann/json.hpp>

#include "analyzers/amounts.h"
#include "analyzers/observation.h"
#include "webhook/explanation.h"

namespace plimsoll {
namespace {

using Json = nlohmann::ordered_json;

Json RequestsJson(Resources requests) {
  requests.pods = 0;
  return AmountsJson(requests);
}

Json ToJson(const PodEdit& edit) {
  Json json = {{"op", Name(edit.op)}};
  const bool is_toleration = edit.op == PodEdit::Op::kAddToleration || edit.op == PodEdit::Op::kRemoveToleration;
  const Toleration& toleration = edit.toleration;
  json["key"] = is_toleration ? toleration.key : edit.key;
  json["value"] = is_toleration ? toleration.value : edit.value;
  if (is_toleration) {
    json["operator"] = toleration.op == Operator::kIn ? "Equal" : Name(toleration.op);
    json["effect"] = toleration.effect == Effect::kAny ? "" : Name(toleration.effect);
  }
  if (edit.op == PodEdit::Op::kSetRequest) json["container"] = edit.container;
  return json;
}

Json ToJson(const PoolExplanation& row) {
  Json edits = Json::array();
  for (const PodEdit& edit : row.fix) edits.push_back(ToJson(edit));
  const auto price = [&](double value) { return row.node_price > 0 ? Json(Tidy(value)) : Json(); };
  return {{"pool", row.pool},
          {"verdict", Name(row.verdict)},
          {"usable", row.usable},
          {"instanceType", row.instance_type},
          {"reasons", row.reasons},
          {"fix", DescribeFix(row.fix)},
          {"edits", std::move(edits)},
          {"nodePrice", price(row.node_price)},
          {"hourlyCost", price(row.hourly_cost)}};
}

}  // namespace

Json ToJson(const Explanation& explanation) {
  Json findings = Json::array();
  for (const Finding& each : explanation.decision.findings) {
    findings.push_back(
        {{"rule", each.rule}, {"action", Name(each.action)}, {"message", each.message}, {"fix", each.fix}});
  }
  Json pools = Json::array();
  for (const PoolExplanation& row : explanation.pools) pools.push_back(ToJson(row));
  return {{"kind", explanation.kind},
          {"namespace", explanation.ns},
          {"name", explanation.name},
          {"replicas", explanation.replicas},
          {"runningOn", explanation.running_on},
          {"verdict", Name(explanation.decision.verdict)},
          {"allowed", explanation.decision.Allowed()},
          {"requests", RequestsJson(explanation.requests)},
          {"sidecars", RequestsJson(explanation.sidecars)},
          {"findings", std::move(findings)},
          {"pools", std::move(pools)}};
}

}  // namespace plimsoll
