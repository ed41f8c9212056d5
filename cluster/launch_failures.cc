#include "cluster/launch_failures.h"

#include <algorithm>

#include "model/text.h"

namespace plimsoll {

void LaunchFailures::NoteClaim(const NodeClaim& claim, const Catalogs& catalogs) {
  constexpr size_t kRemembered = 4096;
  if (claim.launched != 0) return;
  std::vector<std::string> types = {std::string(claim.labels.Get(label::kInstanceType))};
  for (const Requirement& each : claim.requirements) {
    if (each.key == label::kInstanceType && each.op == Operator::kIn) types = each.values;
  }
  std::vector<std::string> identities;
  for (const std::string& name : types) {
    const InstanceType* type = catalogs.Find(name);
    if (type != nullptr && type->accelerator.Present()) identities.push_back(PoolIdentity(type->accelerator));
  }
  SortUnique(identities);
  if (identities.empty() || !identities_.insert_or_assign(claim.name, std::move(identities)).second) return;
  oldest_first_.push_back(claim.name);
  if (oldest_first_.size() > kRemembered) {
    identities_.erase(oldest_first_.front());
    oldest_first_.pop_front();
  }
}

void LaunchFailures::Resolve(Snapshot& snapshot) const {
  snapshot.failed_launches.clear();
  snapshot.launch_failures.ForEach([&](const LaunchFailure& failure) {
    const auto claim = identities_.find(failure.claim);
    if (claim == identities_.end()) return;
    for (const std::string& identity : claim->second) {
      UnixSeconds& latest = snapshot.failed_launches[identity];
      latest = std::max(latest, failure.at);
    }
  });
}

}  // namespace plimsoll
