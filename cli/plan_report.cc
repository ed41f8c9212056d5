#include "cli/plan_report.h"

#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <nlohmann/json.hpp>

#include "cli/figures.h"
#include "model/text.h"

namespace plimsoll {
namespace {

constexpr double kHoursInMonth = 730;
constexpr size_t kNamesShown = 4;

std::string NameOf(const Pod& pod) { return pod.ns + "/" + pod.name; }

std::vector<std::string> NamesOf(const std::vector<const Pod*>& pods) {
  std::vector<std::string> names;
  names.reserve(pods.size());
  for (const Pod* pod : pods) names.push_back(NameOf(*pod));
  return names;
}

// The dearest first.
std::vector<const PlannedNode*> NodesOf(const Plan& plan, bool is_new) {
  std::vector<const PlannedNode*> nodes;
  for (const PlannedNode& node : plan.nodes) {
    if (node.is_new == is_new) nodes.push_back(&node);
  }
  std::ranges::stable_sort(nodes, std::greater(), &PlannedNode::price);
  return nodes;
}

std::string Money(double hourly) {
  return fmt::format("${:.2f} an hour, ${:.0f} a month", hourly, hourly * kHoursInMonth);
}

std::string RequestedOfRoom(const PlannedNode& node, std::string_view resource) {
  if (resource.empty()) return "";
  return Rounded(resource, node.requested.Get(resource)) + "/" + Rounded(resource, node.room.Get(resource));
}

void PrintHeading(std::string_view heading) { fmt::print("{}\n", Paint(heading, Colour::kBold)); }

void PrintNewNodes(const Plan& plan) {
  const std::vector<const PlannedNode*> nodes = NodesOf(plan, true);
  if (nodes.empty()) return;
  PrintHeading("Launch");
  TextTable table({"CLAIM", "POOL", "TYPE", "ZONE", "CPU>", "MEMORY>", "GPUS>", "PRICE/H>", "PODS"});
  std::map<std::string, size_t> growth;
  for (const PlannedNode* node : nodes) {
    const std::string_view capacity = node->labels.Get(label::kCapacityType);
    const std::string suffix = capacity.empty() || capacity == "on-demand" ? "" : fmt::format(" ({})", capacity);
    table.Add({node->name, node->pool, node->instance_type + suffix, node->labels.Get(label::kZone),
               RequestedOfRoom(*node, kCpu), RequestedOfRoom(*node, kMemory),
               RequestedOfRoom(*node, AcceleratorResourceIn(node->room)), PriceText(node->price),
               Listed(NamesOf(node->pods), kNamesShown)});
    if (node->grows_pool) ++growth[node->pool];
  }
  table.Print();
  for (const auto& [pool, count] : growth) fmt::print("Grow pool {} by {}.\n", Quoted(pool), Counted(count, "node"));
  fmt::print("\n");
}

// One paragraph for each reason, in the order in which the reasons first appear.
void PrintByReason(std::string_view heading, const std::vector<std::pair<std::string, std::string>>& names_and_reasons,
                   Colour colour) {
  constexpr size_t kReasonsShown = 50;
  if (names_and_reasons.empty()) return;
  std::map<std::string_view, std::vector<std::string>> names;
  std::vector<std::string_view> reasons;
  for (const auto& [name, reason] : names_and_reasons) {
    if (names[reason].empty()) reasons.push_back(reason);
    names[reason].push_back(name);
  }
  PrintHeading(heading);
  for (size_t i = 0; i < std::min(reasons.size(), kReasonsShown); ++i) {
    fmt::print("{}: {}\n", Paint(Listed(names[reasons[i]], kNamesShown), colour), Printable(reasons[i]));
  }
  if (reasons.size() > kReasonsShown) {
    fmt::print("and {} more reasons; -o json has them all\n", reasons.size() - kReasonsShown);
  }
  fmt::print("\n");
}

void PrintNotes(const std::vector<std::string>& notes) {
  for (const std::string& note : notes) fmt::print("{}\n", Paint("Note: " + note, Colour::kYellow));
}

Json ToJson(const Plan& plan, bool is_new) {
  Json nodes = Json::array();
  for (const PlannedNode* node : NodesOf(plan, is_new)) {
    Json json = {{"name", node->name},
                 {"pool", node->pool},
                 {"instanceType", TextOrNull(node->instance_type)},
                 {"zone", TextOrNull(node->labels.Get(label::kZone))},
                 {"capacityType", TextOrNull(node->labels.Get(label::kCapacityType))},
                 {"price", PriceJson(node->price)},
                 {"room", AmountsJson(node->room)},
                 {"requests", AmountsJson(node->requested)},
                 {"pods", NamesOf(node->pods)}};
    if (is_new) json["action"] = node->grows_pool ? "grow" : "launch";
    nodes.push_back(std::move(json));
  }
  return nodes;
}

}  // namespace

void PrintPlanText(const Plan& plan, const std::vector<std::string>& notes) {
  std::vector<std::pair<std::string, std::string>> unplaced;
  for (const Unplaced& each : plan.unplaced) unplaced.emplace_back(NameOf(*each.pod), each.reason);
  PrintByReason("Not placed", unplaced, Colour::kRed);
  PrintNewNodes(plan);
  const std::vector<const PlannedNode*> live = NodesOf(plan, false);
  if (!live.empty()) {
    PrintHeading("Use existing room");
    TextTable table({"NODE", "POOL", "CPU>", "MEMORY>", "GPUS>", "PODS"});
    for (const PlannedNode* node : live) {
      table.Add({node->name, node->pool, RequestedOfRoom(*node, kCpu), RequestedOfRoom(*node, kMemory),
                 RequestedOfRoom(*node, AcceleratorResourceIn(node->room)), Listed(NamesOf(node->pods), kNamesShown)});
    }
    table.Print();
    fmt::print("\n");
  }
  const size_t pods = plan.assignments.size() + plan.unplaced.size();
  const size_t launches = plan.nodes.size() - live.size();
  if (pods == 0) {
    fmt::print("No pods are waiting.\n");
  } else {
    const std::string cost = plan.HourlyCost() > 0 ? ": " + Money(plan.HourlyCost()) : "";
    fmt::print("{} of {} placed, with {}{}.\n", plan.assignments.size(), Counted(pods, "pod"),
               Counted(launches, "new node"), cost);
  }
  PrintNotes(notes);
}

void PrintPlanJson(const Plan& plan, const std::vector<std::string>& notes) {
  Json unplaced = Json::array();
  for (const Unplaced& each : plan.unplaced) unplaced.push_back({{"pod", NameOf(*each.pod)}, {"reason", each.reason}});
  PrintJson({{"launch", ToJson(plan, true)},
             {"existing", ToJson(plan, false)},
             {"unplaced", std::move(unplaced)},
             {"hourlyCost", CostJson(plan.HourlyCost())},
             {"notes", notes}});
}

void PrintConsolidationText(const Consolidation& result, const std::vector<std::string>& notes) {
  if (!result.removals.empty()) {
    PrintHeading("Remove");
    TextTable table({"ACTION", "NODE", "POOL", "TYPE", "PRICE/H>", "SAVES/H>", "PODS>", "MOVING TO"});
    for (const Consolidation::Removal& each : result.removals) {
      std::vector<std::string> targets;
      for (const Assignment& move : each.moves) targets.push_back(result.destinations.nodes[move.node].name);
      SortUnique(targets);
      const Node& node = *each.node->node;
      table.Add({each.replaced ? "replace" : "drain", node.name, each.node->pool, node.labels.Get(label::kInstanceType),
                 PriceText(each.node->price), PriceText(each.saving), std::to_string(each.moves.size()),
                 Listed(targets, kNamesShown)});
    }
    table.Print();
    fmt::print("\n");
  }
  PrintNewNodes(result.destinations);
  std::vector<std::pair<std::string, std::string>> kept;
  for (const Consolidation::Kept& each : result.kept) kept.emplace_back(each.node->node->name, each.reason);
  PrintByReason("Keep", kept, Colour::kPlain);
  const std::string saving = result.HourlySaving() > 0 ? ", saving " + Money(result.HourlySaving()) : "";
  fmt::print("{} of {} can go{}.\n", result.removals.size(), Counted(result.removals.size() + kept.size(), "node"),
             saving);
  PrintNotes(notes);
}

void PrintConsolidationJson(const Consolidation& result, const std::vector<std::string>& notes) {
  Json removals = Json::array();
  for (const Consolidation::Removal& each : result.removals) {
    Json moves = Json::array();
    for (const Assignment& move : each.moves) {
      moves.push_back({{"pod", NameOf(*move.pod)}, {"to", result.destinations.nodes[move.node].name}});
    }
    removals.push_back({{"node", each.node->node->name},
                        {"action", each.replaced ? "replace" : "drain"},
                        {"pool", each.node->pool},
                        {"instanceType", TextOrNull(each.node->node->labels.Get(label::kInstanceType))},
                        {"price", PriceJson(each.node->price)},
                        {"hourlySaving", PriceJson(each.saving)},
                        {"moves", std::move(moves)}});
  }
  Json kept = Json::array();
  for (const Consolidation::Kept& each : result.kept) {
    kept.push_back({{"node", each.node->node->name}, {"reason", each.reason}});
  }
  PrintJson({{"remove", std::move(removals)},
             {"launch", ToJson(result.destinations, true)},
             {"keep", std::move(kept)},
             {"hourlySaving", CostJson(result.HourlySaving())},
             {"notes", notes}});
}

}  // namespace plimsoll
