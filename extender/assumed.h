#pragma once

#include <cstdint>
#include <deque>
#include <mutex>
#include <string_view>
#include <vector>

#include "extender/attempt.h"

namespace plimsoll {

// The scheduler starts on the next pod before the last one's binding reaches any watch. This remembers where recent
// pods were steered, for scoring and reserves only. An entry goes when its pod is seen bound or gone, or after a few
// seconds, so it cannot outlive the pod. Thread-safe.
class AssumedPods {
 public:
  void Add(const Attempt& attempt, std::string_view node, int64_t now_ms);

  // All but `pod`'s own earlier attempt, which is forgotten.
  std::vector<Assumption> Others(const Snapshot& snapshot, const Pod& pod, int64_t now_ms);

 private:
  struct Entry {
    uint64_t key = 0;
    uint64_t uid = 0;
    int64_t added_ms = 0;
    bool seen_pending = false;
    uint64_t node_key = 0;
    Resources requests;
    uint64_t controller = 0;
  };

  std::mutex mutex_;
  std::deque<Entry> entries_;
};

}  // namespace plimsoll
