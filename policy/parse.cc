#include "policy/parse.h"

#include <algorithm>

#include "codec/documents.h"
#include "model/error.h"
#include "model/text.h"
#include "policy/capacity_sections.h"
#include "policy/scalars.h"

namespace plimsoll {
namespace {

using RuleIds = std::vector<std::string>;

Action ParseMode(Value value) { return static_cast<Action>(1 + ReadChoice(value, {"audit", "warn", "enforce"})); }

void CheckRuleId(std::string_view id, Value where, const RuleIds& known) {
  if (std::ranges::find(known, id) != known.end()) return;
  const std::string meant = Closest(id, known);
  where.Fail(
      "no rule is named " + Quoted(id) +
      (meant.empty() ? "; the rules are " + Listed(known, known.size()) : "; did you mean " + Quoted(meant) + "?"));
}

RuleActions ParseRules(Value section, const RuleIds& known) {
  RuleActions actions;
  for (const auto& [id, action] : section.Fields()) {
    CheckRuleId(id, action, known);
    // Tools that follow YAML 1.1, Helm among them, rewrite an unquoted `off` as false.
    const size_t choice = action.View() == "false" ? 0 : ReadChoice(action, {"off", "audit", "warn", "enforce"});
    actions.emplace(id, static_cast<Action>(choice));
  }
  return actions;
}

NamespacePolicy ParseNamespace(Value item, const RuleIds& known) {
  item.AllowOnly({"match", "mode", "rules"});
  NamespacePolicy entry{.match = ReadNames(item.Require("match")), .rules = ParseRules(item["rules"], known)};
  if (item["mode"]) entry.mode = ParseMode(item["mode"]);
  return entry;
}

Exemption ParseExemption(Value item, const RuleIds& known) {
  item.AllowOnly({"namespace", "labels", "user", "rules", "expires", "reason"});
  Exemption exemption{.namespaces = ReadNames(item["namespace"]),
                      .labels = ReadLabels(item["labels"]),
                      .rules = ReadNames(item["rules"])};
  for (const Value user : OneOrMany(item["user"])) exemption.users.push_back(user.Text());  // May hold any character.
  if (!item["expires"].View().empty()) {
    exemption.expires = std::max<UnixSeconds>(item["expires"].Time(), 1);  // Zero is never.
  }
  for (const std::string& id : exemption.rules) CheckRuleId(id, item["rules"], known);
  if (exemption.namespaces.empty() && exemption.labels.empty() && exemption.users.empty()) {
    item.Fail("this would exempt every pod; give a namespace, labels or a user");
  }
  return exemption;
}

Policy::Sidecars ParseSidecars(Value section) {
  section.AllowOnly({"cpu", "memory", "containers", "namespaces"});
  CheckMemoryUnit(section["memory"]);
  return {.allowance = {.cpu = section["cpu"].Amount().milli, .memory = section["memory"].Amount().whole},
          .containers = ReadNames(section["containers"]),
          .namespaces = ReadNames(section["namespaces"])};
}

Scheduling ParseScheduling(Value section) {
  section.AllowOnly({"schedulerName", "weights", "shortlistAbove", "usageFreshSeconds", "blockSeconds"});
  Scheduling scheduling{.scheduler_name = section["schedulerName"].Text()};
  if (!scheduling.scheduler_name.empty() && !IsDnsName(scheduling.scheduler_name)) {
    section["schedulerName"].Fail(Quoted(scheduling.scheduler_name) + " is not a valid scheduler name");
  }
  const Value weights = section["weights"];
  weights.AllowOnly({"fragmentation", "wholeNodes", "scarcity", "packing"});
  ReadNumber(weights["fragmentation"], 0, 100, scheduling.weights.fragmentation);
  ReadNumber(weights["wholeNodes"], 0, 100, scheduling.weights.whole_nodes);
  ReadNumber(weights["scarcity"], 0, 100, scheduling.weights.scarcity);
  ReadNumber(weights["packing"], 0, 100, scheduling.weights.packing);
  ReadCount(section["shortlistAbove"], scheduling.shortlist_above);
  ReadCount(section["usageFreshSeconds"], scheduling.usage_fresh_seconds);
  ReadCount(section["blockSeconds"], scheduling.block_seconds);
  return scheduling;
}

Analysis ParseAnalysis(Value section) {
  section.AllowOnly({"requiredTiers", "minRequestRatio", "maxActualRatio", "readyWithinSeconds"});
  Analysis analysis;
  if (section["requiredTiers"]) analysis.required_tiers = ReadNames(section["requiredTiers"]);
  ReadNumber(section["minRequestRatio"], 0, 1, analysis.min_request_ratio);
  ReadNumber(section["maxActualRatio"], 1, 1e9, analysis.max_actual_ratio);
  ReadCount(section["readyWithinSeconds"], analysis.ready_within_seconds);
  return analysis;
}

Policy Parse(Value root, const RuleIds& rule_ids) {
  ReadChoice(root.Require("apiVersion"), {"plimsoll.dev/v1"});
  ReadChoice(root.Require("kind"), {"Policy"});
  root.AllowOnly({"apiVersion", "kind", "metadata", "mode", "inventory", "accelerators", "sidecars", "thresholds",
                  "tiers", "pools", "rules", "namespaces", "exemptions", "ignoredResources", "karpenter", "scheduling",
                  "analysis", "tenants", "overcommit"});
  root["accelerators"].AllowOnly({"requireType", "extendedResourceTolerations"});
  root["karpenter"].AllowOnly({"vmMemoryOverheadPercent"});
  root["tenants"].AllowOnly({"label"});

  Policy policy;
  if (root["mode"]) policy.mode = ParseMode(root["mode"]);
  if (root["inventory"]) {
    policy.inventory = static_cast<Policy::Inventory>(ReadChoice(root["inventory"], {"auto", "complete", "partial"}));
  }
  policy.require_accelerator_type = root["accelerators"]["requireType"].Bool();
  policy.extended_resource_tolerations = root["accelerators"]["extendedResourceTolerations"].Bool();
  policy.sidecars = ParseSidecars(root["sidecars"]);
  policy.thresholds = ParseThresholds(root["thresholds"], {});
  policy.tiers = ParseTiers(root["tiers"], policy.thresholds);
  policy.pools = ParsePools(root["pools"], policy.thresholds);
  policy.rules = ParseRules(root["rules"], rule_ids);
  for (const Value item : root["namespaces"].Items()) policy.namespaces.push_back(ParseNamespace(item, rule_ids));
  for (const Value item : root["exemptions"].Items()) policy.exemptions.push_back(ParseExemption(item, rule_ids));
  policy.ignored_resources = ReadNames(root["ignoredResources"]);
  ReadNumber(root["karpenter"]["vmMemoryOverheadPercent"], 0, 50, policy.vm_memory_overhead_percent);
  policy.scheduling = ParseScheduling(root["scheduling"]);
  policy.analysis = ParseAnalysis(root["analysis"]);
  policy.tenant_label = root["tenants"]["label"].Text();
  policy.overcommit = ParseOvercommit(root["overcommit"]);
  return policy;
}

}  // namespace

Policy ParsePolicy(std::string_view text, const std::string& file, const std::vector<std::string>& rule_ids) {
  std::optional<Policy> policy;
  ForEachDocument(text, file, [&](Value root) {
    if (policy) root.Fail("a second document; a policy file holds one Policy");
    policy = Parse(root, rule_ids);
  });
  // An editor that truncates before it writes must not switch every tier off for a moment.
  if (!policy) throw InputError(file + ":1: the file is empty; a policy starts with apiVersion: plimsoll.dev/v1");
  policy->text = text;
  return *std::move(policy);
}

}  // namespace plimsoll
