#include "extender/protocol.h"

#include <absl/strings/match.h>

#include <algorithm>

#include "codec/json.h"
#include "codec/pod.h"
#include "extender/filter.h"
#include "extender/rank.h"
#include "extender/shortlist.h"
#include "fit/requests.h"

namespace plimsoll {
namespace {

// The scheduler's structs have no JSON tags, and Go reads their keys without regard to case.
Value Field(Value map, std::string_view name) {
  for (const auto& [key, value] : map.Fields()) {
    if (absl::EqualsIgnoreCase({key.data(), key.size()}, {name.data(), name.size()})) return value;
  }
  return {};
}

Pod ReadPod(Value args) {
  const Value object = Field(args, "Pod");
  return DecodePod(object ? object : args.Require("Pod"));
}

std::vector<Candidate> ReadCandidates(const Attempt& attempt, Value args) {
  const Value names = Field(args, "NodeNames");
  const Value nodes = Field(args, "Nodes");
  if (!names && !nodes) args.Fail("\"NodeNames\" or \"Nodes\" is missing");
  std::vector<std::string_view> offered;
  for (const Value each : (names ? names : nodes["items"]).Items()) {
    offered.push_back((names ? each : each.Require("metadata").Require("name")).View());
  }
  return attempt.Lookup(offered);
}

std::string FilterReply(Value args, const std::vector<Candidate>& candidates) {
  std::string reply;
  if (Field(args, "NodeNames")) {
    reply = R"({"NodeNames":[)";
    for (const Candidate& each : candidates) {
      if (each.Passes()) AppendJsonString(NextJsonItem(reply), each.name);
    }
    reply += ']';
  } else {
    reply = R"({"Nodes":{"items":[)";
    size_t index = 0;
    for (const Value node : Field(args, "Nodes")["items"].Items()) {
      if (candidates[index++].Passes()) NextJsonItem(reply) += node.Json();
    }
    reply += "]}";
  }
  // Unresolvable, because evicting pods changes none of these.
  reply += R"(,"FailedNodes":{},"FailedAndUnresolvableNodes":{)";
  // The scheduler reads reasons only when no node passes, so a shortlist goes without.
  const bool shortlisted = std::ranges::any_of(candidates, &Candidate::dropped);
  for (const Candidate& each : candidates) {
    if (shortlisted || each.refusal.empty()) continue;
    AppendJsonString(NextJsonItem(reply), each.name);
    AppendJsonString(reply += ':', each.refusal);
  }
  return reply += R"(},"Error":""})";
}

std::string_view VictimUid(Value victim) {
  return (victim["metadata"] ? victim["metadata"]["uid"] : Field(victim, "UID")).View();
}

Resources Freed(const NodeState& state, Value victims) {
  Resources freed;
  for (const Value victim : victims.Items()) {
    const uint64_t uid = KeyOf("", VictimUid(victim));
    const auto pod = std::ranges::find_if(state.pods, [&](const auto& each) { return each->uid == uid; });
    if (pod != state.pods.end()) freed += EffectiveRequests(*(*pod)->spec);
  }
  return freed;
}

}  // namespace

Attempt Extender::Begin(const Snapshot& snapshot, const Pod& pod, int64_t now_ms) {
  return {snapshot, pod, now_ms / 1000, reclaimable_, assumed_.Others(snapshot, pod, now_ms)};
}

void Extender::Assume(const Attempt& attempt, const Candidate* winner, int64_t now_ms) {
  if (winner != nullptr && attempt.snapshot.watched) assumed_.Add(attempt, winner->name, now_ms);
}

std::string Extender::Filter(const Snapshot& snapshot, Value args, int64_t now_ms) {
  const Pod pod = ReadPod(args);
  const Attempt attempt = Begin(snapshot, pod, now_ms);
  std::vector<Candidate> candidates = ReadCandidates(attempt, args);
  plimsoll::Filter(attempt, candidates);
  Shortlist(attempt, candidates);
  // With one node left, the scheduler does not ask for scores.
  if (std::ranges::count_if(candidates, &Candidate::Passes) == 1) {
    Assume(attempt, &*std::ranges::find_if(candidates, &Candidate::Passes), now_ms);
  }
  return FilterReply(args, candidates);
}

std::string Extender::Prioritize(const Snapshot& snapshot, Value args, int64_t now_ms) {
  const Pod pod = ReadPod(args);
  const Attempt attempt = Begin(snapshot, pod, now_ms);
  std::vector<Candidate> candidates = ReadCandidates(attempt, args);
  Assume(attempt, Score(attempt, candidates), now_ms);
  std::string reply = "[";
  for (const Candidate& each : candidates) {
    if (each.score == 0) continue;  // The scheduler gives zero to a host that is left out.
    AppendJsonString(NextJsonItem(reply) += R"({"Host":)", each.name);
    reply.append(R"(,"Score":)").append(std::to_string(each.score)) += '}';
  }
  return reply += ']';
}

std::string Extender::Preempt(const Snapshot& snapshot, Value args, int64_t now_ms) {
  const Pod pod = ReadPod(args);
  const Attempt attempt = Begin(snapshot, pod, now_ms);
  const Value by_uid = Field(args, "NodeNameToMetaVictims");
  std::string reply = R"({"NodeNameToMetaVictims":{)";
  for (const auto& [name, entry] : (by_uid ? by_uid : Field(args, "NodeNameToVictims")).Fields()) {
    const Value victims = Field(entry, "Pods");
    const NodeState* state = snapshot.nodes.Find(name);
    if (victims.Items().empty() || (state != nullptr && !Veto(attempt, *state, Freed(*state, victims)).empty())) {
      continue;
    }
    AppendJsonString(NextJsonItem(reply), name);
    reply += R"(:{"Pods":[)";
    for (const Value victim : victims.Items()) {
      AppendJsonString(NextJsonItem(reply) += R"({"UID":)", VictimUid(victim));
      reply += '}';
    }
    reply.append(R"(],"NumPDBViolations":)").append(std::to_string(Field(entry, "NumPDBViolations").Integer())) += '}';
  }
  return reply += "}}";
}

}  // namespace plimsoll
