// Decoders for measured use. All throw InputError.
#pragma once

#include "codec/value.h"
#include "model/usage.h"

namespace plimsoll {

NodeUsage DecodeNodeUsage(Value object);
PodUsage DecodePodUsage(Value object);
NodeMetric DecodeNodeMetric(Value object);
NodeTopology DecodeNodeTopology(Value object);

}  // namespace plimsoll
