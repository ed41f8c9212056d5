#include "codec/fields.h"

#include <fmt/core.h>

#include "codec/json.h"
#include "model/error.h"
#include "model/text.h"

namespace plimsoll {

namespace {

// Of the taints on a node, and of the requirements or labels in one selector.
constexpr size_t kMaxListed = 1024;
// In one list of requirements: enough to name every node of the largest cluster.
constexpr size_t kMaxValues = 10'000;

}  // namespace

void RefuseTooManyResources(size_t names, Value where) {
  if (names > kMaxResourceNames) where.Fail(fmt::format("more than {} resource names", kMaxResourceNames));
}

std::string DecodeNamespace(Value metadata, std::string_view if_none) {
  const std::string_view named = metadata["namespace"].View();
  return std::string(named.empty() ? if_none : named);
}

int64_t DecodeAmount(std::string_view resource, Value amount) {
  return resource == kCpu ? amount.Amount().milli : amount.Amount().whole;
}

Labels DecodeLabels(Value map) {
  std::vector<Labels::Entry> entries;
  entries.reserve(map.Count());
  for (const auto& [key, value] : map.Fields()) entries.emplace_back(key, value.View());
  return Labels(std::move(entries));
}

Labels DecodeSelectingLabels(Value map) {
  Labels labels = DecodeLabels(map);
  if (labels.Entries().size() > kMaxListed) map.Fail(fmt::format("more than {} labels", kMaxListed));
  return labels;
}

Limits DecodeLimits(Value map) {
  Limits limits;
  for (const auto& [name, amount] : map.Fields()) {
    if (amount) limits.emplace(name, DecodeAmount(name, amount));
  }
  return limits;
}

Resources DecodeResources(Value map) {
  Resources resources;
  for (const auto& [name, amount] : map.Fields()) {
    resources.Set(name, DecodeAmount(name, amount));
    RefuseTooManyResources(resources.others.size(), map);
  }
  return resources;
}

Requirements DecodeRequirements(Value list) {
  Requirements requirements;
  size_t values = 0;
  for (const Value item : list.Items()) {
    const Value name = item.Require("operator");
    const std::optional<Operator> op = ParseOperator(name.View());
    if (!op) name.Fail(Quoted(name.View()) + " is not an operator; use In, NotIn, Exists, DoesNotExist, Gt or Lt");
    requirements.push_back({item.Require("key").Text(), *op, item["values"].Texts()});
    if (requirements.size() > kMaxListed) list.Fail(fmt::format("more than {} requirements", kMaxListed));
    values += requirements.back().values.size();
    if (values > kMaxValues) list.Fail(fmt::format("more than {} values", kMaxValues));
  }
  return requirements;
}

std::optional<Requirements> DecodeLabelSelector(Value selector) {
  if (!selector) return std::nullopt;
  Requirements requirements = RequireAll(DecodeSelectingLabels(selector["matchLabels"]));
  for (Requirement& each : DecodeRequirements(selector["matchExpressions"])) requirements.push_back(std::move(each));
  return requirements;
}

Effect DecodeEffect(Value name) {
  const std::optional<Effect> effect = ParseEffect(name.View());
  if (!effect) name.Fail(Quoted(name.View()) + " is not an effect; use NoSchedule, PreferNoSchedule or NoExecute");
  return *effect;
}

std::vector<Taint> DecodeTaints(Value list) {
  std::vector<Taint> taints;
  for (const Value item : list.Items()) {
    taints.push_back({item.Require("key").Text(), item["value"].Text(), DecodeEffect(item.Require("effect"))});
    if (taints.back().effect == Effect::kAny) item["effect"].Fail("a taint's effect must not be empty");
    if (taints.size() > kMaxListed) list.Fail(fmt::format("more than {} taints", kMaxListed));
  }
  return taints;
}

Value FindCondition(Value status, std::string_view type) {
  for (const Value condition : status["conditions"].Items()) {
    if (condition["type"].View() == type) return condition;
  }
  return {};
}

void VisitJsonAnnotation(Value metadata, std::string_view key, const std::function<void(Value)>& visit) {
  const Value annotation = metadata["annotations"][key];
  if (!annotation) return;
  try {
    JsonParser parser;
    visit(parser.Parse(annotation.View()));
  } catch (const InputError&) {
    return;
  }
}

}  // namespace plimsoll
