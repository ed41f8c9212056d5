#include "cluster/job_mix.h"

#include <algorithm>
#include <bit>

#include "fit/demand.h"
#include "model/text.h"

namespace plimsoll {
namespace {

int64_t Rounded(int64_t amount) {
  const int spare_bits = std::max(static_cast<int>(std::bit_width(static_cast<uint64_t>(amount))) - 5, 0);
  return amount >> spare_bits << spare_bits;
}

// Whether `requirements` tie the pod to named accelerator types, which are added to `models`.
bool AddModels(const Requirements& requirements, std::vector<std::string>& models) {
  for (const Requirement& each : requirements) {
    if (each.op != Operator::kIn || !IsAcceleratorLabel(each.key)) continue;
    for (const std::string& value : each.values) models.push_back(AcceleratorType::Parse(value).model);
    return true;
  }
  return false;
}

std::vector<std::string> ModelsOf(const Pod& pod) {
  if (const std::string_view type = AcceleratorTypeLabel(pod); !type.empty()) {
    return {AcceleratorType::Parse(type).model};
  }
  std::vector<std::string> models;
  if (AddModels(RequireAll(pod.placement->node_selector), models) || !pod.placement->affinity) return models;
  for (const Requirements& term : *pod.placement->affinity) {
    if (!AddModels(term, models)) return {};
  }
  SortUnique(models);
  return models;
}

}  // namespace

JobClass JobClass::Of(const Pod& pod, const Resources& requests) {
  JobClass job{.cpu = Rounded(requests.cpu),
               .memory = Rounded(requests.memory),
               .resource = std::string(AcceleratorResourceIn(requests))};
  if (job.resource.empty()) return job;
  job.devices = requests.Get(job.resource);
  job.models = ModelsOf(pod);
  return job;
}

void JobCounter::Add(const Pod& pod, const Resources& requests, int count) {
  // Only pods that take devices can use a free one, so only they say whether it is stranded.
  if (pod.IsDaemon() || AcceleratorResourceIn(requests).empty()) return;
  pods_ += count;
  const JobClass job = JobClass::Of(pod, requests);
  for (auto* counts : {&counts_, &changes_}) {
    const auto entry = counts->try_emplace(job, 0).first;
    if ((entry->second += count) == 0) counts->erase(entry);
  }
}

bool JobCounter::Drifted(double share) {
  int64_t changed = 0;
  for (const auto& entry : changes_) changed += std::abs(entry.second);
  if (static_cast<double>(changed) <= share * static_cast<double>(pods_)) return false;
  changes_.clear();
  return true;
}

JobMix JobCounter::Mix(size_t most_classes) const {
  std::vector<const std::pair<const JobClass, int64_t>*> ranked;
  ranked.reserve(counts_.size());
  for (const auto& entry : counts_) ranked.push_back(&entry);
  const auto devices = [](const auto* entry) {
    return static_cast<double>(entry->second) * static_cast<double>(entry->first.devices);
  };
  if (ranked.size() > most_classes) {
    std::ranges::stable_sort(ranked, std::greater(), devices);
    ranked.resize(most_classes);
  }
  double total = 0;
  for (const auto* entry : ranked) total += static_cast<double>(entry->second);
  JobMix mix;
  mix.reserve(ranked.size());
  for (const auto* entry : ranked) mix.push_back({entry->first, static_cast<double>(entry->second) / total});
  return mix;
}

}  // namespace plimsoll
