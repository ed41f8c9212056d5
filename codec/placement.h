#pragma once

#include "codec/value.h"
#include "model/pod.h"

namespace plimsoll {

// Selectors, affinity, tolerations and spread, from a pod's `spec`. `labels` are the pod's own, for matchLabelKeys.
Placement DecodePlacement(Value spec, const Labels& labels);

}  // namespace plimsoll
