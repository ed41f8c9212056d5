// The kinds of pod that a cluster runs, which is what fragmentation is measured against.
#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <vector>

#include "model/pod.h"
#include "model/resources.h"

namespace plimsoll {

// Pods of about one size. CPU and memory are rounded down to five significant bits.
struct JobClass {
  int64_t devices = 0;
  int64_t cpu = 0;
  int64_t memory = 0;
  std::string resource;             // Empty with no devices.
  std::vector<std::string> models;  // Sorted; empty takes any.

  static JobClass Of(const Pod& pod, const Resources& requests);

  auto operator<=>(const JobClass&) const = default;
};

struct JobShare {
  JobClass job;
  double share = 0;  // Of the pods in the mix; the shares add up to one.
};

// The commonest classes among the running and pending pods that take accelerators.
using JobMix = std::vector<JobShare>;

class JobCounter {
 public:
  void Add(const Pod& pod, const Resources& requests, int count);  // A negative count takes pods out.

  // Whether more than `share` of the pods have changed since it last said so. Binding a pod takes it out and puts it
  // back, which is no change.
  bool Drifted(double share);

  // Scoring visits every class for every distinct node, so only those that take the most devices are kept.
  JobMix Mix(size_t most_classes = 192) const;

 private:
  std::map<JobClass, int64_t> counts_;
  std::map<JobClass, int64_t> changes_;
  int64_t pods_ = 0;
};

}  // namespace plimsoll
