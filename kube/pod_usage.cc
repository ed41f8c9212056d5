#include "kube/pod_usage.h"

#include "codec/usage.h"
#include "kube/clock.h"
#include "kube/list.h"
#include "kube/log.h"
#include "model/error.h"

namespace plimsoll {
namespace {

// All at once, so that no snapshot has some of a node's pods and takes the rest for the system.
void Replace(Cache& cache, std::vector<PodUsage> usages, Source source) {
  cache.Edit([&](Store& store) {
    std::vector<uint64_t> keys;
    keys.reserve(usages.size());
    for (PodUsage& usage : usages) {
      keys.push_back(StoreKey(Kind::kPodMetrics, usage.ns, usage.name));
      store.Put(Kind::kPodMetrics, std::move(usage));
    }
    store.Retain(Kind::kPodMetrics, std::move(keys));
    store.SetSource(Kind::kPodMetrics, source);
  });
}

void Read(Client& client, Cache& cache, const std::stop_token& stop) {
  std::vector<PodUsage> usages;
  const auto keep = [&](Value item) {
    try {
      usages.push_back(DecodePodUsage(item));
    } catch (const InputError& error) {  // The pod then counts its request.
      Log(Level::kError, "cannot read an object", {{"kind", "PodMetrics"}, {"error", error.what()}});
    }
  };
  const Listing listing = ListAll(client, Kind::kPodMetrics, keep, stop);
  if (stop.stop_requested()) return;
  if (listing.source != Source::kCurrent) usages.clear();
  if (!listing.problem.empty() && listing.source != cache.Current()->SourceOf(Kind::kPodMetrics)) {
    Log(Level::kWarning, "cannot list PodMetrics", {{"error", listing.problem}});
  }
  Replace(cache, std::move(usages), listing.source);
}

}  // namespace

std::jthread PollPodUsage(std::shared_ptr<Credentials> credentials, Cache& cache,
                          std::function<bool(const Snapshot&)> needed, std::chrono::seconds period) {
  return std::jthread(
      [credentials = std::move(credentials), &cache, needed = std::move(needed), period](const std::stop_token& stop) {
        Client client(credentials);
        std::chrono::seconds wait(1);
        while (Sleep(stop, wait)) {
          const bool wanted = needed(*cache.Current());
          if (wanted) {
            Read(client, cache, stop);
          } else if (cache.Current()->SourceOf(Kind::kPodMetrics) != Source::kUnread) {
            Replace(cache, {}, Source::kUnread);
          }
          wait = wanted ? period : std::chrono::seconds(1);
        }
      });
}

}  // namespace plimsoll
