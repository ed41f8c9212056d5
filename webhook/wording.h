// What several rules need in order to say where a requirement came from and what to use instead.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "webhook/rule.h"

namespace plimsoll {

struct Origin {
  Requirement requirement;
  std::string source;  // "nodeSelector", "affinity", "tier \"gpu\""

  std::string Text() const;  // "zone=a (nodeSelector)"
};

// The pod's requirements as written. Of several affinity terms, those of the first.
std::vector<Origin> RequirementsOf(const Case& given);

// "30Gi + 2574Mi sidecars = 33294Mi", or the total alone where nothing is added.
std::string DescribeNeed(const Demand& demand, std::string_view resource);

// `Did you mean "h100"? The cluster has a10g, h100.`
std::string ChooseFrom(std::string_view typed, const std::vector<std::string>& choices, std::string_view lead_in);

// Of the accelerators that go by `resource`, or of all.
std::vector<std::string> OfferedTypes(const Inventory& inventory, std::string_view resource = {});
bool OffersType(const Inventory& inventory, const AcceleratorType& type);

std::vector<std::string> UsableTiers(const Case& given);

// A tier that holds the shape and that the subject may not use; null if there is none.
const Tier* ForbiddenTierOf(const Policy& policy, const Subject& subject, const Shape& shape);
bool InForbiddenTier(const Case& given, const Shape& shape);

}  // namespace plimsoll
