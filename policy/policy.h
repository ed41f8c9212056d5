// The operator's policy. A default Policy is what applies when there is no file. docs/policy.md describes each key.
#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "model/labels.h"
#include "model/overcommit.h"
#include "model/resources.h"
#include "model/taint.h"
#include "model/time.h"

namespace plimsoll {

// In rising strictness.
enum class Action : uint8_t { kOff, kAudit, kWarn, kEnforce };

std::string_view Name(Action action);

using RuleActions = std::map<std::string, Action, std::less<>>;

// Percentages of capacity.
struct Thresholds {
  double warning = 80;
  double critical = 90;
};

// Where a tier's pods may connect.
struct Egress {
  std::vector<std::string> cidrs;    // Canonical; a bare address has become a /32 or a /128.
  std::vector<std::string> domains;  // In lower case; one may start with "*.".

  bool empty() const { return cidrs.empty() && domains.empty(); }
};

struct Tier {
  std::string name;
  Labels node_selector;
  std::vector<Taint> taints;
  std::vector<std::string> namespaces;   // Globs; empty lets every namespace in.
  std::vector<std::string> default_for;  // Globs: namespaces whose pods get this tier unless they name one.
  std::optional<Thresholds> thresholds;
  Egress egress;

  bool Admits(const std::string& ns) const;

  // A tier's nodes are those with its labels or, if it names none, those with all of its taints.
  bool Includes(const Labels& labels, const std::vector<Taint>& node_taints) const;
};

// An entry of `pools`. One that gives no size only attaches its settings to the pool of that name.
struct PoolPolicy {
  // The last `percent` of a fixed pool is kept for pods of at least `priority`.
  struct Reserve {
    double percent = 0;
    int32_t priority = 0;
  };

  std::string name;
  Labels labels;
  std::vector<Taint> taints;
  std::string instance_type;
  Resources allocatable;
  std::optional<int64_t> max_nodes;
  std::optional<int64_t> expected_nodes;
  double price = 0;
  std::optional<Thresholds> thresholds;
  std::optional<Reserve> reserve;
  Resources most_per_pod;

  bool DeclaresNodes() const { return !instance_type.empty() || allocatable != Resources{}; }
};

struct NamespacePolicy {
  std::vector<std::string> match;  // Globs.
  std::optional<Action> mode;
  RuleActions rules;
};

// Every condition that is given must hold.
struct Exemption {
  std::vector<std::string> namespaces;  // Globs.
  Labels labels;
  std::vector<std::string> users;  // Globs.
  std::vector<std::string> rules;  // Empty covers them all.
  UnixSeconds expires = 0;
};

struct Scheduling {
  // Of the costs that a placement adds (extender/cost.h).
  struct Weights {
    double fragmentation = 1;
    double whole_nodes = 1;
    double scarcity = 1;
    double packing = 1;
  };

  std::string scheduler_name;  // Written into pods that name no scheduler.
  Weights weights;
  int64_t shortlist_above = 100;  // Candidates beyond which /filter returns only the best; zero never does.
  int64_t usage_fresh_seconds = 180;
  int64_t block_seconds = 180;
};

struct Analysis {
  std::vector<std::string> required_tiers = {"compute", "gpu", "neuron"};
  double min_request_ratio = 0.01;  // requested / actual
  double max_actual_ratio = 100;    // actual / requested
  int64_t ready_within_seconds = 900;
};

// Whose pod a rule is being applied to.
struct Subject {
  const std::string& ns;
  const Labels& labels;
  std::optional<std::string> user;  // Unset stands for whichever user an exemption names.
  UnixSeconds now = 0;
};

struct Policy {
  enum class Inventory : uint8_t { kAuto, kComplete, kPartial };

  struct Sidecars {
    Resources allowance;
    std::vector<std::string> containers;
    std::vector<std::string> namespaces;  // Globs; empty means all.

    bool Covers(std::string_view container) const;
  };

  static constexpr size_t kMaxTiers = 64;

  std::string text;  // What it was parsed from.
  Action mode = Action::kEnforce;
  Inventory inventory = Inventory::kAuto;
  bool require_accelerator_type = false;
  bool extended_resource_tolerations = false;
  Sidecars sidecars;
  Thresholds thresholds;
  std::vector<Tier> tiers;
  std::vector<PoolPolicy> pools;
  RuleActions rules;
  std::vector<NamespacePolicy> namespaces;
  std::vector<Exemption> exemptions;
  std::vector<std::string> ignored_resources;  // Globs.
  double vm_memory_overhead_percent = 7.5;
  Scheduling scheduling;
  Analysis analysis;
  std::string tenant_label;  // On namespaces; empty makes each namespace a tenant.
  Overcommit overcommit;

  const Tier* FindTier(std::string_view name) const;
  const PoolPolicy* FindPool(std::string_view name) const;

  // `usual` is what the rule does when the policy does not name it. An exemption lowers the result to kAudit.
  Action ActionFor(std::string_view rule, Action usual, const Subject& subject) const;

  // Whether the tier lets the subject's namespace in, or an exemption does.
  bool MayUse(const Tier& tier, const Subject& subject) const;
};

// Admission and the extender both apply this rule.
inline constexpr std::string_view kTierForbiddenRule = "tier-forbidden";

}  // namespace plimsoll
