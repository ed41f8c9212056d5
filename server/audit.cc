#include "server/audit.h"

#include <algorithm>

#include "kube/log.h"

namespace plimsoll {
namespace {

constexpr size_t kDenialsKept = 100;
constexpr size_t kDoomedKept = 20'000;
constexpr size_t kLongestMessage = 4096;

// The API server bounds these, but anything that can reach the port can send a review.
std::string_view Clipped(std::string_view text, size_t most = 512) {
  if (text.size() <= most) return text;
  while (most > 0 && (text[most] & 0xC0) == 0x80) --most;  // Keeps UTF-8 whole.
  return text.substr(0, most);
}

}  // namespace

void Audit::Record(const ReviewResult& result, UnixSeconds now) {
  if (!result.decision) return;
  const Decision& decision = *result.decision;
  const std::string_view ns = Clipped(result.ns);
  const std::string_view name = Clipped(result.name);
  for (const Finding& finding : decision.findings) {
    Log(Level::kInfo, "finding",
        {{"rule", finding.rule},
         {"action", Name(finding.action)},
         {"verdict", Name(decision.verdict)},
         {"kind", result.kind},
         {"namespace", ns},
         {"name", name},
         {"user", Clipped(result.user)},
         {"dryRun", result.dry_run ? "true" : "false"},
         {"message", Clipped(finding.message, kLongestMessage)},
         {"fix", Clipped(finding.fix, kLongestMessage)}});
  }
  const auto denial = std::ranges::find(decision.findings, Action::kEnforce, &Finding::action);
  if (denial != decision.findings.end()) {
    Finding kept{denial->rule, denial->action, std::string(Clipped(denial->message, kLongestMessage)),
                 std::string(Clipped(denial->fix, kLongestMessage))};
    const std::lock_guard lock(mutex_);
    denials_.push_front({now, result.kind, std::string(ns), std::string(name), std::move(kept)});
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
