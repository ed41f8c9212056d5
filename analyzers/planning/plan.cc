#include "analyzers/planning/plan.h"

#include <absl/container/flat_hash_map.h>
#include <fmt/format.h>
#include <openssl/sha.h>

#include <algorithm>
#include <array>

#include "analyzers/planning/describe.h"
#include "analyzers/planning/search.h"

namespace plimsoll {
namespace {

using planning::Layout;

// Repacking comes last, and moves the pods of some hosts to new hosts in the same area. The order in which they first
// reached that area still holds. Returns how many pods of each batch have a place.
std::vector<size_t> WriteAssignments(const Layout& layout, Plan& plan) {
  const std::vector<planning::Host>& hosts = layout.hosts();
  const auto repacking = std::ranges::find(layout.steps(), Layout::Step::Kind::kTake, &Layout::Step::kind);
  absl::flat_hash_map<std::pair<int, int>, std::vector<int>> repacked;  // Hosts, by batch and area.
  for (auto step = layout.steps().end(); step != repacking;) {
    if ((--step)->kind == Layout::Step::Kind::kPut) {
      repacked[{step->batch, hosts[step->host].area}].push_back(step->host);
    }
  }
  std::vector<size_t> placed(layout.problem().batches.size());
  planning::PlanWriter writer(layout, plan);
  for (auto step = layout.steps().begin(); step != repacking; ++step) {
    if (step->kind != Layout::Step::Kind::kPut) continue;
    int host = step->host;
    if (hosts[host].closed) {
      std::vector<int>& successors = repacked.at({step->batch, hosts[host].area});
      host = successors.back();
      successors.pop_back();
    }
    writer.Assign(*layout.problem().batches[step->batch].pods[placed[step->batch]++], step->batch, host);
  }
  return placed;
}

}  // namespace

double Plan::HourlyCost() const {
  double cost = 0;
  for (const PlannedNode& node : nodes) cost += node.is_new ? node.price : 0;
  return cost;
}

std::vector<const Pod*> WaitingPods(const Snapshot& snapshot) {
  std::vector<const Pod*> pods = snapshot.pending.Sorted();
  std::erase_if(pods, [](const Pod* pod) { return pod->IsDaemon() || pod->deleting; });
  return pods;
}

Plan MakePlan(const Snapshot& snapshot, const std::vector<const Pod*>& pods, UnixSeconds now) {
  Plan plan;
  std::vector<const Pod*> waiting;
  for (const Pod* pod : pods) {
    std::string reason = planning::WhyUnplannable(*pod);
    if (reason.empty()) {
      waiting.push_back(pod);
    } else {
      plan.unplaced.push_back({pod, std::move(reason)});
    }
  }
  const planning::Problem problem(snapshot, waiting, {}, now);
  Layout layout(problem);
  planning::Search(layout);
  const std::vector<size_t> placed = WriteAssignments(layout, plan);
  for (int batch = 0; batch < problem.waiting_batches; ++batch) {
    const std::vector<const Pod*>& members = problem.batches[batch].pods;
    if (placed[batch] == members.size()) continue;
    const Unplaced why = planning::WhyUnplaced(layout, batch);
    for (size_t i = placed[batch]; i < members.size(); ++i) {
      plan.unplaced.push_back({members[i], why.reason, why.never});
    }
  }
  return plan;
}

std::string ClaimName(std::string_view ns, std::string_view name) {
  constexpr size_t kLongest = 253;
  constexpr size_t kHashBytes = 5;
  std::string claim = fmt::format("{}-{}", ns, name);
  if (claim.size() <= kLongest) return claim;
  const std::string key = fmt::format("{}/{}", ns, name);
  std::array<unsigned char, SHA256_DIGEST_LENGTH> digest{};
  SHA256(reinterpret_cast<const unsigned char*>(key.data()), key.size(), digest.data());
  claim.resize(kLongest - 1 - 2 * kHashBytes);
  return fmt::format("{}-{:02x}", claim, fmt::join(digest.begin(), digest.begin() + kHashBytes, ""));
}

}  // namespace plimsoll
