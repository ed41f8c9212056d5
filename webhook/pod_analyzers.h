// The analyzers that put the cluster's own pods to the admission rules, and what they share.
#pragma once

#include <map>
#include <string>
#include <tuple>
#include <vector>

#include "analyzers/survey.h"

namespace plimsoll {

void AnalyzePendingPods(const Survey& survey, const Observer& report);       // webhook/pending_pods.cc
void AnalyzePolicyViolations(const Survey& survey, const Observer& report);  // webhook/policy_violations.cc

// The same cluster, judged by other rules. `policy` must keep the tiers and pools, from which the shapes were built.
Snapshot UnderPolicy(Snapshot snapshot, Policy policy);

// The policy with only the rules that say why a pod does not fit, and nothing that silences them.
Policy FitRulesAlone(Policy policy);

// Gives one observation for all the pods of one controller that have the same thing wrong with them.
class PodRollup {
 public:
  // Both must outlive this object. Observations are told apart by address.
  void Add(const Pod& pod, const Observation& about);
  void Report(const Observer& report);

 private:
  using Key = std::tuple<const Observation*, std::string_view, std::string_view, std::string_view>;
  std::map<Key, std::vector<const Pod*>> groups_;
};

}  // namespace plimsoll
