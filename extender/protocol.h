#pragma once

#include <cstdint>
#include <string>

#include "codec/value.h"
#include "extender/assumed.h"

namespace plimsoll {

// The scheduler's extender verbs. Each returns the reply's JSON, in the form that it was asked in (node names or whole
// nodes), and throws InputError for a malformed request. Thread-safe.
class Extender {
 public:
  std::string Filter(const Snapshot& snapshot, Value args, int64_t now_ms);
  std::string Prioritize(const Snapshot& snapshot, Value args, int64_t now_ms);
  std::string Preempt(const Snapshot& snapshot, Value args, int64_t now_ms);

 private:
  Attempt Begin(const Snapshot& snapshot, const Pod& pod, int64_t now_ms);
  void Assume(const Attempt& attempt, const Candidate* winner, int64_t now_ms);

  AssumedPods assumed_;
  Reclaimable reclaimable_;
};

}  // namespace plimsoll
