#pragma once

#include <atomic>
#include <chrono>
#include <cstdint>
#include <functional>
#include <memory>
#include <thread>
#include <vector>

#include "kube/cache.h"
#include "kube/credentials.h"

namespace plimsoll {

struct WatchOptions {
  std::vector<Kind> kinds;
  // For kinds that cannot be watched, and optional ones that are absent.
  std::chrono::milliseconds poll_period{15'000};
  // Called from a watch's thread with each pod that it delivers.
  std::function<void(const Pod&)> on_pod;
};

// Keeps a Cache in step with the API server until it is destroyed, with one thread for each kind. Whenever it cannot
// vouch for a kind, the snapshot's Source for that kind says so.
class Watcher {
 public:
  Watcher(const std::shared_ptr<Credentials>& credentials, Cache& cache, WatchOptions options);
  ~Watcher();

 private:
  class Reflector;

  void CheckPulse(const std::shared_ptr<Credentials>& credentials, const std::stop_token& stop);

  Cache& cache_;
  const WatchOptions options_;
  std::atomic<uint64_t> outages_ = 0;
  std::vector<std::jthread> threads_;
};

// Whether the first list of every kind that decides a verdict, and of pods, has finished.
bool IsLoaded(const Snapshot& snapshot);

}  // namespace plimsoll
