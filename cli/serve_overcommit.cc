#include <optional>

#include "cli/serve.h"
#include "kube/pod_usage.h"
#include "model/error.h"
#include "server/publisher.h"

namespace plimsoll {
namespace {

struct OvercommitOptions {
  bool publish = false;
  std::string lease_namespace;
};

struct Running {
  std::jthread pod_usage;
  std::optional<OvercommitPublisher> publisher;
};

bool OffersReclaimed(const Snapshot& snapshot) {
  bool offers = false;
  snapshot.pools.ForEach([&](const PoolState& pool) { offers |= ReclaimedPart(pool.allocatable) != Resources(); });
  return offers;
}

std::shared_ptr<void> Start(const OvercommitOptions& options, ServeContext& context) {
  if (options.publish && !context.credentials) throw InputError("--publish-overcommit needs a live cluster");
  if (options.publish && options.lease_namespace.empty()) {
    throw InputError("--publish-overcommit needs --lease-namespace, the same for every replica");
  }
  if (!context.credentials) return nullptr;
  context.extra_kinds.push_back(Kind::kNodeMetric);
  const auto running = std::make_shared<Running>();
  running->pod_usage = PollPodUsage(context.credentials, context.cache, [&](const Snapshot& snapshot) {
    return (options.publish || OffersReclaimed(snapshot)) && NeedsPodUsage(snapshot);
  });
  if (options.publish) {
    context.extra_kinds.push_back(Kind::kNodeTopology);
    const auto& publisher = running->publisher.emplace(context.credentials, context.cache, options.lease_namespace);
    context.service.metrics().AddCollector([&publisher](std::vector<Sample>& samples) { publisher.Collect(samples); });
  }
  return running;
}

}  // namespace

ServePart OvercommitPart() {
  const auto options = std::make_shared<OvercommitOptions>();
  return {{{"--publish-overcommit", "", &options->publish, "Write batch and mid resources to nodes and NUMA zones"},
           {"--lease-namespace", "NAME", &options->lease_namespace, "Where replicas agree which of them writes"}},
          [options](ServeContext& context) { return Start(*options, context); }};
}

}  // namespace plimsoll
