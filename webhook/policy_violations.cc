// Running pods that the policy would deny. Each is judged as if it were created again, with no node: the scheduler
// chose that, not its author. Its node is then examined for what only a missing webhook could have let happen.
#include <fmt/core.h>

#include <algorithm>
#include <deque>

#include "analyzers/alike_pods.h"
#include "cluster/demand.h"
#include "model/text.h"
#include "webhook/admission.h"
#include "webhook/pod_analyzers.h"

namespace plimsoll {
namespace {

constexpr std::string_view kNotMutated = "not-mutated";

// Actions that are set rule by rule, and exemptions, are the operator's lasting choices and stay.
Policy Enforcing(Policy policy) {
  policy.mode = Action::kEnforce;
  for (NamespacePolicy& each : policy.namespaces) {
    if (each.mode) each.mode = Action::kEnforce;
  }
  return policy;
}

class Auditor {
 public:
  explicit Auditor(const Survey& survey)
      : survey_(survey), enforcing_(UnderPolicy(survey.snapshot, Enforcing(survey.policy))), alike_(survey.policy) {}

  // Null if there is nothing against the pod. It lasts as long as this object.
  const Observation* Examine(const Pod& pod, const NodeState& state) {
    const Judgement judgement = alike_.Get(pod, [&] { return JudgeAfresh(pod); });
    // A bare pod that does not tolerate its own node named that node, which is allowed, and nothing will replace it.
    const bool excused = judgement.only_taints && pod.owner->kind.empty() && !ToleratesNode(pod, *state.node);
    if (judgement.denial != nullptr && !excused) return judgement.denial;
    if (const Observation* trespass = Trespass(pod, state)) return trespass;
    return judgement.unmutated ? Misplaced(pod, state) : nullptr;
  }

 private:
  struct Judgement {
    const Observation* denial = nullptr;
    bool only_taints = false;
    bool unmutated = false;  // /mutate would have steered it.
  };

  Subject SubjectOf(const Pod& pod) const { return {pod.ns, pod.labels, "", survey_.now}; }

  Judgement JudgeAfresh(const Pod& pod) {
    const Admission admission = Admit(enforcing_, {"Pod", Unbound(pod)}, {.now = survey_.now, .find_room = false});
    const Mutation& mutation = admission.mutation;
    Judgement judgement{.unmutated = !mutation.node_selector.empty() || !mutation.accelerator_labels.empty() ||
                                     !mutation.device.empty()};
    if (admission.decision.Allowed()) return judgement;
    Observation& seen = denials_.emplace_back();
    std::vector<std::string> rules;
    for (const Finding& finding : admission.decision.findings) {
      if (finding.action != Action::kEnforce) continue;
      const bool today = survey_.policy.ActionFor(finding.rule, Action::kEnforce, SubjectOf(pod)) == Action::kEnforce;
      seen.Note(
          today ? Severity::kCritical : Severity::kWarning,
          fmt::format("Would be denied{} by {}: {}", today ? "" : " in enforce mode", finding.rule, finding.message),
          finding.fix);
      rules.emplace_back(finding.rule);
    }
    judgement.denial = &seen;
    judgement.only_taints = rules == std::vector<std::string>{"toleration-missing"};
    seen.Set("rules", std::move(rules));
    return judgement;
  }

  // The scheduler never puts a pod behind a taint that it does not tolerate.
  const Observation* Trespass(const Pod& pod, const NodeState& state) {
    if (state.tiers == 0 || ToleratesNode(pod, *state.node)) return nullptr;
    const Policy& policy = *enforcing_.policy;
    for (size_t i = 0; i < policy.tiers.size(); ++i) {
      const Tier& tier = policy.tiers[i];
      if ((state.tiers >> i & 1) == 0 || policy.MayUse(tier, SubjectOf(pod)) ||
          policy.ActionFor(kTierForbiddenRule, Action::kEnforce, SubjectOf(pod)) != Action::kEnforce) {
        continue;
      }
      return Placed(kTierForbiddenRule,
                    fmt::format("it runs in tier {}, which namespace {} may not use, behind a taint that it does not "
                                "tolerate: it set nodeName, or was there before the taint.",
                                Quoted(tier.name), Quoted(pod.ns)),
                    "Remove nodeName if it has one, and delete the pod.");
    }
    return nullptr;
  }

  const Observation* Misplaced(const Pod& pod, const NodeState& state) {
    constexpr std::string_view kFix = "Create the pod again while the webhook is running.";
    const Tier* tier = NamedTier(survey_.policy, pod);
    if (tier != nullptr && !state.node->labels.Contains(tier->node_selector)) {
      return Placed(kNotMutated, fmt::format("it names tier {}, but runs outside it.", Quoted(tier->name)), kFix);
    }
    const std::string_view spelling = AcceleratorTypeLabel(pod);
    if (spelling.empty()) return nullptr;
    const AcceleratorType type = AcceleratorType::Parse(spelling);
    if (!ImpliedDevice(survey_.snapshot, pod, type).empty()) {
      return Placed(kNotMutated, fmt::format("it names accelerator {}, but holds no device.", Quoted(spelling)), kFix);
    }
    const AcceleratorType& has = state.node->accelerator.type;
    if (has.empty() || type.Matches(has)) return nullptr;
    return Placed(kNotMutated,
                  fmt::format("it names accelerator {}, but runs on {}.", Quoted(spelling), Quoted(has.model)), kFix);
  }

  const Observation* Placed(std::string_view rule, const std::string& message, std::string_view fix) {
    const auto [entry, is_new] = placements_.try_emplace(message);
    if (is_new) {
      entry->second.Note(Severity::kWarning, fmt::format("{}: {}", rule, message), fix);
      entry->second.Set("rules", std::vector{std::string(rule)});
    }
    return &entry->second;
  }

  const Survey& survey_;
  const Snapshot enforcing_;
  AlikePods<Judgement> alike_;
  std::deque<Observation> denials_;
  std::map<std::string, Observation> placements_;  // By message.
};

}  // namespace

void AnalyzePolicyViolations(const Survey& survey, const Observer& report) {
  if (IsUnreadable(survey.snapshot, Kind::kPod)) return;
  Auditor auditor(survey);
  PodRollup rollup;
  size_t examined = 0;
  bool clean = true;
  survey.snapshot.nodes.ForEach([&](const NodeState& state) {
    ForEachPodOn(state, [&](const Pod& pod) {
      // The webhook's registration leaves out kube-system, and admission passes the others.
      if (pod.IsDaemon() || pod.mirror || pod.deleting || pod.ns == "kube-system") return;
      ++examined;
      if (const Observation* seen = auditor.Examine(pod, state)) {
        rollup.Add(pod, *seen);
        clean = false;
      }
    });
  });
  rollup.Report(report);
  if (!clean || IsUnreadable(survey.snapshot, Kind::kNode)) return;
  const bool blind = !survey.snapshot.inventory->doubts().blind.empty();
  report({.subject = "Cluster",
          .severity = blind ? Severity::kInfo : Severity::kOk,
          .message = fmt::format("The policy would deny none of {}{}.", Counted(examined, "running pod"),
                                 blind ? ", but their fit could not be checked" : "")});
}

}  // namespace plimsoll
