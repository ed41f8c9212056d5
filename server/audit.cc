#include "server/audit.h"

#include <algorithm>

#include "kube/log.h"

namespace plimsoll {
namespace {

constexpr size_t kDenialsKept = 100;
constexpr size_t kDoomedKept = 20'000;

}  // namespace

void Audit::Record(const ReviewResult& result, UnixSeconds now) {
  if (!result.decision) return;
  const Decision& decision = *result.decision;
  for (const Finding& finding : decision.findings) {
    Log(Level::kInfo, "finding",
        {{"rule", finding.rule},
         {"action", Name(finding.action)},
         {"verdict", Name(decision.verdict)},
         {"kind", result.kind},
         {"namespace", result.ns},
         {"name", result.name},
         {"user", result.user},
         {"dryRun", result.dry_run ? "true" : "false"},
         {"message", finding.message},
         {"fix", finding.fix}});
  }
  const auto denial = std::ranges::find(decision.findings, Action::kEnforce, &Finding::action);
  if (denial != decision.findings.end()) {
    const std::lock_guard lock(mutex_);
    denials_.push_front({now, result.kind, result.ns, result.name, *denial});
    if (denials_.size() > kDenialsKept) denials_.pop_back();
  } else if (decision.verdict == Verdict::kNever && result.pod_uid != 0 && !result.dry_run &&
             !decision.findings.empty()) {
    const std::lock_guard lock(mutex_);
    doomed_.insert(doomed_in_order_.emplace_back(result.pod_uid));
    if (doomed_in_order_.size() <= kDoomedKept) return;
    doomed_.erase(doomed_in_order_.front());
    doomed_in_order_.pop_front();
  }
}

bool Audit::Disproves(const Pod& pod) {
  const std::lock_guard lock(mutex_);
  if (pod.node.empty() || doomed_.erase(pod.uid) == 0) return false;
  Log(Level::kWarning, "a pod that was judged never to fit got a node",
      {{"namespace", pod.ns}, {"name", pod.name}, {"node", pod.node}});
  return true;
}

std::vector<Denial> Audit::RecentDenials() const {
  const std::lock_guard lock(mutex_);
  return {denials_.begin(), denials_.end()};
}

}  // namespace plimsoll
