// An admission rule is one function in webhook/rules/ and one line in webhook/rules.cc.
#pragma once

#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "cluster/demand.h"

namespace plimsoll {

// Everything that a rule may look at. The verdict is worked out once, and the rules explain it.
struct Case {
  const Snapshot& snapshot;
  const Policy& policy;
  const Inventory& inventory;
  const Workload& workload;
  const Pod& pod;
  const Subject& subject;
  const Demand& demand;
  const Fit& fit;

  // The pod may still change before it is scheduled: it is a template, or has scheduling gates.
  bool IsDraft() const { return workload.IsTemplate() || pod.spec->gated; }
  bool Never() const { return fit.verdict == Verdict::kNever; }
};

struct Problem {
  std::string message;              // What is wrong, with the arithmetic. One sentence, with no capital.
  std::string fix;                  // The smallest edit.
  Action usual = Action::kEnforce;  // Unless the policy says otherwise.
  bool mendable = false;            // Later admission or a later apply could put it right, so a draft only warns.
};

struct Rule {
  std::string_view id;
  std::optional<Problem> (*check)(const Case&);
  bool on_resize = false;
};

// It can never be set to deny.
inline constexpr std::string_view kVerdictUnknownRule = "verdict-unknown";

// In the order in which findings are reported.
std::span<const Rule> AllRules();
std::vector<std::string> RuleIds();

}  // namespace plimsoll
