// A patch that fails to apply rejects the pod even when the webhook fails open, so each operation here is an "add"
// whose parent is known to exist.
#include <fmt/core.h>

#include <nlohmann/json.hpp>

#include "webhook/mutation.h"

namespace plimsoll {
namespace {

using Json = nlohmann::json;

Json CopyOf(Value value, const Json& if_absent) { return value ? Json::parse(value.Json()) : if_absent; }

// Sets the field at `path` below `parent`, wrapping the value in whichever maps are missing on the way.
void Set(Json& patch, Value parent, Json::json_pointer at, const std::vector<std::string>& path, Json value) {
  size_t depth = 0;
  for (; depth + 1 < path.size() && parent[path[depth]]; ++depth) {
    parent = parent[path[depth]];
    at /= path[depth];
  }
  for (size_t missing = path.size() - 1; missing > depth; --missing) {
    value = Json::object({{path[missing], std::move(value)}});
  }
  patch.push_back({{"op", "add"}, {"path", (at / path[depth]).to_string()}, {"value", std::move(value)}});
}

Json ToJson(const Toleration& toleration) {
  Json json = {{"key", toleration.key}, {"operator", toleration.op == Operator::kIn ? "Equal" : "Exists"}};
  if (toleration.op == Operator::kIn) json["value"] = toleration.value;
  if (toleration.effect != Effect::kAny) json["effect"] = Name(toleration.effect);
  return json;
}

Json NarrowedTerms(const Mutation& mutation, Value terms) {
  const Json given = CopyOf(terms, Json::array({Json::object()}));
  Json narrowed = Json::array();
  for (size_t i = 0; i < given.size(); ++i) {
    if (!mutation.narrow_term[i]) {
      narrowed.push_back(given[i]);
      continue;
    }
    for (const Requirement& choice : mutation.accelerator_labels) {
      narrowed.emplace_back(given[i])["matchExpressions"].push_back(
          {{"key", choice.key}, {"operator", "In"}, {"values", choice.values}});
    }
  }
  return narrowed;
}

void AddDevice(Json& patch, const Mutation& mutation, Value containers) {
  auto container = containers.Items();
  for (size_t i = 0; i < mutation.container; ++i) ++container;
  const Json::json_pointer at(fmt::format("/spec/containers/{}", mutation.container));
  if (!*container) return;
  Json resources = CopyOf((*container)["resources"], Json::object());
  resources["limits"][mutation.device] = resources["requests"][mutation.device] = "1";
  Set(patch, *container, at, {"resources"}, std::move(resources));
}

}  // namespace

std::string PatchFor(const Mutation& mutation, Value pod) {
  Json patch;
  const Value spec = pod["spec"];
  const auto set = [&](const std::vector<std::string>& path, Json value) {
    Set(patch, pod, Json::json_pointer(), path, std::move(value));
  };
  if (!mutation.default_tier.empty()) set({"metadata", "labels", std::string(label::kTier)}, mutation.default_tier);
  if (!mutation.node_selector.empty()) {
    Json selector = CopyOf(spec["nodeSelector"], Json::object());
    for (const auto& [key, value] : mutation.node_selector.Entries()) selector[std::string(key)] = value;
    set({"spec", "nodeSelector"}, std::move(selector));
  }
  Json tolerations;
  for (const Toleration& each : mutation.tolerations) tolerations.push_back(ToJson(each));
  if (spec["tolerations"]) {
    for (const Json& each : tolerations) {
      patch.push_back({{"op", "add"}, {"path", "/spec/tolerations/-"}, {"value", each}});
    }
  } else if (!tolerations.empty()) {
    set({"spec", "tolerations"}, std::move(tolerations));
  }
  if (!mutation.accelerator_labels.empty()) {
    const std::string required = "requiredDuringSchedulingIgnoredDuringExecution";
    set({"spec", "affinity", "nodeAffinity", required, "nodeSelectorTerms"},
        NarrowedTerms(mutation, spec["affinity"]["nodeAffinity"][required]["nodeSelectorTerms"]));
  }
  if (!mutation.device.empty()) AddDevice(patch, mutation, spec["containers"]);
  if (!mutation.scheduler.empty()) set({"spec", "schedulerName"}, mutation.scheduler);
  return patch.empty() ? "" : patch.dump();
}

}  // namespace plimsoll
