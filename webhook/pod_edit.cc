#include "webhook/pod_edit.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "model/quantity.h"
#include "model/text.h"

namespace plimsoll {
namespace {

Labels Without(const Labels& labels, std::string_view key) {
  std::vector<Labels::Entry> entries = labels.Entries();
  std::erase_if(entries, [&](const Labels::Entry& each) { return each.first == key; });
  return Labels(std::move(entries));
}

void RemoveAffinity(const std::string& key, Placement& placement) {
  bool matches_all = key.empty();
  for (Requirements& term : *placement.affinity) {
    matches_all |= std::erase_if(term, [&](const Requirement& each) { return each.key == key; }) > 0 && term.empty();
  }
  if (matches_all) placement.affinity.reset();
}

void SetRequest(const PodEdit& edit, PodSpec& spec) {
  const int64_t milli = ParseQuantity(edit.value).value_or(Quantity()).milli;
  if (edit.container.empty()) MilliOf(spec.pod_requests, edit.key) = milli;
  for (Container& container : spec.containers) {
    if (container.name != edit.container) continue;
    MilliOf(container.requests, edit.key) = milli;
    container.held.clear();
  }
}

}  // namespace

std::string_view Name(PodEdit::Op op) {
  constexpr auto kNames = std::to_array<std::string_view>({"set-label", "remove-label", "set-selector",
                                                           "remove-selector", "remove-affinity", "remove-node-name",
                                                           "add-toleration", "remove-toleration", "set-request"});
  return kNames.at(static_cast<size_t>(op));
}

std::string Describe(const PodEdit& edit) {
  switch (edit.op) {
    case PodEdit::Op::kSetLabel:
      return fmt::format("set the label {}: {}", edit.key, edit.value);
    case PodEdit::Op::kRemoveLabel:
      return "remove the label " + edit.key;
    case PodEdit::Op::kSetSelector:
      return fmt::format("set nodeSelector {}: {}", edit.key, edit.value);
    case PodEdit::Op::kRemoveSelector:
      return fmt::format("remove {} from nodeSelector", edit.key);
    case PodEdit::Op::kRemoveAffinity:
      return edit.key.empty() ? "remove the required node affinity"
                              : fmt::format("remove {} from node affinity", edit.key);
    case PodEdit::Op::kRemoveNodeName:
      return "remove nodeName";
    case PodEdit::Op::kAddToleration:
      return "add the toleration " + Describe(edit.toleration);
    case PodEdit::Op::kRemoveToleration:
      return "remove the toleration " + Describe(edit.toleration);
    case PodEdit::Op::kSetRequest:
      break;
  }
  return fmt::format("request {} {} in {}", edit.value, edit.key,
                     edit.container.empty() ? "the pod's own resources" : "container " + Quoted(edit.container));
}

Pod Apply(const PodEdit& edit, Pod pod) {
  Placement placement = *pod.placement;
  PodSpec spec = *pod.spec;
  switch (edit.op) {
    case PodEdit::Op::kSetLabel:
      pod.labels = pod.labels.With({{edit.key, edit.value}});
      break;
    case PodEdit::Op::kRemoveLabel:
      pod.labels = Without(pod.labels, edit.key);
      break;
    case PodEdit::Op::kSetSelector:
      placement.node_selector = placement.node_selector.With({{edit.key, edit.value}});
      break;
    case PodEdit::Op::kRemoveSelector:
      placement.node_selector = Without(placement.node_selector, edit.key);
      break;
    case PodEdit::Op::kRemoveAffinity:
      if (placement.affinity) RemoveAffinity(edit.key, placement);
      break;
    case PodEdit::Op::kRemoveNodeName:
      pod.node.clear();
      break;
    case PodEdit::Op::kAddToleration:
      placement.tolerations.push_back(edit.toleration);
      break;
    case PodEdit::Op::kRemoveToleration:
      std::erase(placement.tolerations, edit.toleration);
      break;
    case PodEdit::Op::kSetRequest:
      SetRequest(edit, spec);
      break;
  }
  pod.placement = std::make_shared<const Placement>(std::move(placement));
  pod.spec = std::make_shared<const PodSpec>(std::move(spec));
  return pod;
}

}  // namespace plimsoll
