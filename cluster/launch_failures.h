#pragma once

#include <deque>
#include <string>
#include <unordered_map>
#include <vector>

#include "cluster/snapshot.h"

namespace plimsoll {

// Turns Karpenter's "no capacity" events into pool identities. An event names only its NodeClaim, which Karpenter
// deletes at once, so the identities that recent claims asked for are remembered here.
class LaunchFailures {
 public:
  void NoteClaim(const NodeClaim& claim, const Catalogs& catalogs);
  void Resolve(Snapshot& snapshot) const;  // Sets `failed_launches`.

 private:
  std::unordered_map<std::string, std::vector<std::string>> identities_;
  std::deque<std::string> oldest_first_;
};

}  // namespace plimsoll
