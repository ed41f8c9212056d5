#include "cli/check_lines.h"

#include <algorithm>

#include "codec/pod.h"

namespace plimsoll {

ManifestLines::ManifestLines(Kind kind, Value object) : object_(object.Line()) {
  if (IsWorkload(kind)) {
    AddPod(PodTemplateOf(kind, object));
    return;
  }
  const Value spec = object["spec"];
  const Value shape = kind == Kind::kNodePool ? spec["template"]["spec"]["requirements"] : spec;
  if (shape) fields_.push_back({Part::kShape, "", shape.Line()});
}

void ManifestLines::AddPod(Value pod) {
  const Value spec = pod["spec"];
  for (const auto [key, value] : pod["metadata"]["labels"].Fields()) {
    if (key == label::kTier || key == label::kAcceleratorType || key == label::kNebulaAcceleratorType) {
      fields_.push_back({Part::kLabel, std::string(key), value.Line()});
    }
  }
  for (const auto [key, value] : spec["nodeSelector"].Fields()) {
    fields_.push_back({Part::kSelector, std::string(key), value.Line()});
  }
  const Value required = spec["affinity"]["nodeAffinity"]["requiredDuringSchedulingIgnoredDuringExecution"];
  for (const Value term : required["nodeSelectorTerms"].Items()) {
    for (const Value each : term["matchExpressions"].Items()) {
      fields_.push_back({Part::kSelector, each["key"].Text(), each.Line()});
    }
  }
  if (required) fields_.push_back({Part::kSelector, "affinity", required.Line()});
  if (spec["nodeName"]) fields_.push_back({Part::kNodeName, "", spec["nodeName"].Line()});
  for (const Value each : spec["tolerations"].Items()) {
    fields_.push_back({Part::kToleration, each["key"].Text(), each.Line()});
  }
  AddRequests(spec["resources"]);
  for (const std::string_view list : {"containers", "initContainers"}) {
    for (const Value container : spec[list].Items()) AddRequests(container["resources"]);
  }
}

void ManifestLines::AddRequests(Value resources) {
  for (const std::string_view list : {"requests", "limits"}) {
    for (const auto [name, amount] : resources[list].Fields()) {
      if (amount && (list == "requests" || !resources["requests"][name])) {
        fields_.push_back({Part::kRequest, std::string(name), amount.Line(), amount.Amount().milli});
      }
    }
  }
}

int ManifestLines::LineOf(const Finding& finding) const {
  const std::string_view rule = finding.rule;
  const auto says = [&](std::string_view words) { return finding.message.find(words) != std::string::npos; };
  // The largest of the fields that pass, or for a suspicious unit the smallest; among equals, the first.
  const auto pick = [&](Part part, auto wanted) {
    const Field* best = nullptr;
    for (const Field& each : fields_) {
      if (each.part != part || !wanted(each)) continue;
      if (best == nullptr || (rule == "memory-unit-suspicious" ? each.milli < best->milli : each.milli > best->milli)) {
        best = &each;
      }
    }
    return best != nullptr ? best->line : 0;
  };
  const auto any = [](const Field& /*field*/) { return true; };
  const auto named = [&](const Field& each) { return says(each.key); };
  const auto is_tier = [](const Field& each) { return each.key == label::kTier; };
  const auto is_type = [](const Field& each) { return each.key != label::kTier; };
  const auto request = [&](std::string_view resource) {
    return pick(Part::kRequest, [&](const Field& each) { return each.key == resource && each.milli > 0; });
  };
  const int device = pick(Part::kRequest, [](const Field& each) { return IsAcceleratorResource(each.key); });

  std::vector<int> lines;  // The best first.
  if (rule.starts_with("memory-")) {
    lines = {request(kMemory)};
  } else if (rule == "cpu-exceeds-instance") {
    lines = {request(kCpu)};
  } else if (rule == "disk-exceeds-instance") {
    lines = {request(kDisk)};
  } else if (rule.starts_with("resource-") || rule == "accelerator-count-exceeds-node") {
    const auto extended = [&](const Field& each) { return each.key != kCpu && each.key != kMemory && named(each); };
    lines = {pick(Part::kRequest, extended), pick(Part::kLabel, is_type)};
  } else if (rule == "tier-unknown" || (rule == kTierForbiddenRule && says("by its label"))) {
    lines = {pick(Part::kLabel, is_tier)};
  } else if (rule == "accelerator-squatting" || (rule == kTierForbiddenRule && says("by tolerating"))) {
    lines = {pick(Part::kToleration, named), pick(Part::kLabel, is_tier), device};
  } else if (rule == kTierForbiddenRule || rule == "toleration-missing") {
    lines = {pick(Part::kNodeName, any), rule == kTierForbiddenRule ? 0 : pick(Part::kToleration, any),
             pick(Part::kSelector, any), device};
  } else if (rule == "selector-unsatisfiable" || rule == "scale-from-zero") {
    lines = {pick(Part::kSelector, named), pick(Part::kNodeName, any), pick(Part::kLabel, is_tier)};
  } else if (rule.starts_with("accelerator-") || rule == "pool-blocked") {
    lines = {rule == "accelerator-mix-unavailable" ? 0 : pick(Part::kLabel, is_type), device};
  } else if (rule != "verdict-unknown") {
    lines = {pick(Part::kShape, any), request(kMemory), request(kCpu)};
  }
  const auto found = std::ranges::find_if(lines, [](int line) { return line > 0; });
  return found != lines.end() ? *found : object_;
}

}  // namespace plimsoll
