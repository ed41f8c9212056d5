#include "fit/ceiling.h"

#include <algorithm>

#include "fit/compare.h"

namespace plimsoll {

Ceiling::Ceiling(std::span<const Shape> shapes) {
  for (const Shape& shape : shapes) {
    for (size_t standing = 0; standing < by_standing_.size(); ++standing) {
      shape.allocatable.ForEach([&](std::string_view resource, int64_t amount) {
        const int64_t highest = by_standing_[standing].Get(resource);
        if (amount <= highest || IsReclaimed(resource)) return;
        const int64_t offered = plimsoll::Offered(shape, resource, static_cast<Demand::Standing>(standing));
        if (offered > highest) by_standing_[standing].Set(resource, offered);
      });
    }
    for (size_t i = 0; i < reclaimed_.size(); ++i) {
      reclaimed_[i] =
          std::max(reclaimed_[i], plimsoll::Offered(shape, kReclaimedResources[i], Demand::Standing::kOrdinary));
    }
  }
}

void Ceiling::RaiseTo(const Ceiling& other) {
  for (size_t i = 0; i < by_standing_.size(); ++i) by_standing_[i].RaiseTo(other.by_standing_[i]);
  for (size_t i = 0; i < reclaimed_.size(); ++i) reclaimed_[i] = std::max(reclaimed_[i], other.reclaimed_[i]);
}

int64_t Ceiling::Offered(std::string_view resource, Demand::Standing standing) const {
  if (!IsReclaimed(resource)) return by_standing_.at(static_cast<size_t>(standing)).Get(resource);
  return reclaimed_.at(std::ranges::find(kReclaimedResources, resource) - kReclaimedResources.begin());
}

bool Ceiling::Holds(const Demand& demand) const {
  const Resources& need = demand.requests;
  const Resources& most = by_standing_.at(static_cast<size_t>(demand.standing));
  return need.memory <= most.memory && need.cpu <= most.cpu && need.disk <= most.disk && need.pods <= most.pods &&
         std::ranges::all_of(need.others,
                             [&](const auto& each) { return each.second <= Offered(each.first, demand.standing); });
}

std::vector<std::string_view> Ceiling::Others() const {
  std::vector<std::string_view> names;
  for (const auto& each : by_standing_.at(static_cast<size_t>(Demand::Standing::kDaemon)).others) {
    names.emplace_back(each.first);
  }
  for (size_t i = 0; i < reclaimed_.size(); ++i) {
    if (reclaimed_[i] > 0) names.push_back(kReclaimedResources[i]);
  }
  return names;
}

}  // namespace plimsoll
