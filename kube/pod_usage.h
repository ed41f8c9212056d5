// PodMetrics is as large as the pod list and cannot be watched, so it is read only while something needs it.
#pragma once

#include <chrono>
#include <functional>
#include <memory>
#include <thread>

#include "kube/cache.h"
#include "kube/credentials.h"

namespace plimsoll {

// Lists PodMetrics into the cache once a `period` while `needed` holds. When it does not, or a list fails, the cache
// is left with none. Runs until the thread is destroyed.
std::jthread PollPodUsage(std::shared_ptr<Credentials> credentials, Cache& cache,
                          std::function<bool(const Snapshot&)> needed,
                          std::chrono::seconds period = std::chrono::seconds(60));

}  // namespace plimsoll
