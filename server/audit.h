#pragma once

#include <cstdint>
#include <deque>
#include <mutex>
#include <string>
#include <unordered_set>
#include <vector>

#include "webhook/review.h"

namespace plimsoll {

struct Denial {
  UnixSeconds at = 0;
  std::string kind;
  std::string ns;
  std::string name;
  Finding finding;
};

// The record of what admission found: a log line for each finding, the latest denials, and the pods that were admitted
// although judged never to fit. Bounded and thread-safe.
class Audit {
 public:
  void Record(const ReviewResult& result, UnixSeconds now);

  // Whether this pod, which has been given a node, had been judged never to fit. True once for each pod.
  bool Disproves(const Pod& pod);

  std::vector<Denial> RecentDenials() const;  // Newest first.

 private:
  mutable std::mutex mutex_;
  std::deque<Denial> denials_;
  std::unordered_set<uint64_t> doomed_;
  std::deque<uint64_t> doomed_in_order_;
};

}  // namespace plimsoll
