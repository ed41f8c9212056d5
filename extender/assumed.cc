#include "extender/assumed.h"

#include <algorithm>

namespace plimsoll {
namespace {

constexpr size_t kMostEntries = 512;
constexpr int64_t kLifetimeMs = 5000;
constexpr int64_t kUnseenLifetimeMs = 500;  // The scheduler may learn of a new pod a little before Plimsoll does.

}  // namespace

void AssumedPods::Add(const Attempt& attempt, std::string_view node, int64_t now_ms) {
  const Pod& pod = attempt.pod;
  const std::lock_guard lock(mutex_);
  if (entries_.size() == kMostEntries) entries_.pop_front();
  entries_.push_back(
      {KeyOf(pod.ns, pod.name), pod.uid, now_ms, false, KeyOf("", node), attempt.requests, ControllerKey(pod)});
}

std::vector<Assumption> AssumedPods::Others(const Snapshot& snapshot, const Pod& pod, int64_t now_ms) {
  const uint64_t own_key = KeyOf(pod.ns, pod.name);
  const auto is_over = [&](const Entry& entry) {
    const Pod* pending = snapshot.pending.Find(entry.key);
    if (entry.key == own_key || now_ms - entry.added_ms > kLifetimeMs) return true;
    if (pending != nullptr && pending->uid == entry.uid) return false;
    if (entry.seen_pending || now_ms - entry.added_ms > kUnseenLifetimeMs) return true;
    const NodeState* node = snapshot.nodes.Find(entry.node_key);
    return node == nullptr ||
           std::ranges::any_of(node->pods, [&](const auto& bound) { return bound->uid == entry.uid; });
  };
  const std::lock_guard lock(mutex_);
  std::erase_if(entries_, is_over);
  std::vector<Assumption> others;
  for (Entry& entry : entries_) {
    entry.seen_pending = snapshot.pending.Find(entry.key) != nullptr;
    if (const NodeState* node = snapshot.nodes.Find(entry.node_key)) {
      others.push_back({node, entry.requests, entry.controller});
    }
  }
  return others;
}

}  // namespace plimsoll
