#pragma once

#include "codec/value.h"
#include "model/object.h"

namespace plimsoll {

// Both throw InputError, and neither needs the API server's defaults to have been applied. `ns` is for a
// manifest that names no namespace.
Pod DecodePod(Value object);
Workload DecodeWorkload(Kind kind, Value object, std::string_view ns = kDefaultNamespace);

// Whether DecodeWorkload reads this kind.
bool IsWorkload(Kind kind);

// The part of a workload that holds the pod's `metadata` and `spec`: for a Pod, itself.
Value PodTemplateOf(Kind kind, Value object);

}  // namespace plimsoll
