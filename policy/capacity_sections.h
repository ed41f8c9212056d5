// The policy's sections about nodes and how full they may get. Private to policy/.
#pragma once

#include "codec/value.h"
#include "policy/policy.h"

namespace plimsoll {

Thresholds ParseThresholds(Value section, Thresholds inherited);
std::vector<Tier> ParseTiers(Value list, const Thresholds& inherited);
std::vector<PoolPolicy> ParsePools(Value list, const Thresholds& inherited);
Overcommit ParseOvercommit(Value section);

}  // namespace plimsoll
