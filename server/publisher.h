#pragma once

#include <atomic>
#include <cstdint>
#include <memory>
#include <string>
#include <thread>
#include <unordered_map>
#include <vector>

#include "analyzers/overcommit.h"
#include "kube/cache.h"
#include "kube/lease.h"
#include "server/metrics.h"

namespace plimsoll {

// Writes each node's batch and mid resources to its status and its NodeResourceTopology, for as long as this replica
// holds the Lease "plimsoll-overcommit".
class OvercommitPublisher {
 public:
  OvercommitPublisher(const std::shared_ptr<Credentials>& credentials, const Cache& cache,
                      const std::string& lease_namespace);

  void Collect(std::vector<Sample>& samples) const;  // Thread-safe.

 private:
  // `status` and `zones` are the times of this leader's last writes. A reset clears `status`.
  struct History {
    UnixSeconds first_seen = 0;
    UnixSeconds status = 0;
    UnixSeconds zones = 0;
  };

  void Sweep(const std::stop_token& stop);
  bool PublishStatus(const Overcommit& settings, const Node& node, const NodeReclaim& reclaim, History& history);
  bool PublishZones(const Overcommit& settings, const NodeTopology& topology, const NodeReclaim& reclaim,
                    History& history);
  bool Count(const ApiResponse& response, const std::string& node);

  const Cache& cache_;
  Client client_;
  Lease lease_;
  const UnixSeconds started_;
  std::unordered_map<std::string, History> history_;
  std::atomic<uint64_t> writes_ = 0;
  std::atomic<uint64_t> failures_ = 0;
  std::jthread thread_;
};

}  // namespace plimsoll
