#pragma once

#include <functional>

#include "model/pod.h"
#include "model/resources.h"

namespace plimsoll {

// What the scheduler counts for a pod, one pod slot included. Per resource:
//
//   running = app containers + native sidecars + `still_to_come`
//   startup = the largest of (an init container + the native sidecars before it)
//   request = max(running, startup), replaced by a pod-level request, plus overhead
//
// During a resize a container counts the larger of what it asks for and what it holds.
Resources EffectiveRequests(const PodSpec& spec, const Resources& still_to_come = {});

Resources RuntimeOverhead(const PodSpec& spec);  // What its RuntimeClass adds.

// The sum over the long-running containers that `wanted` picks.
Resources RunningRequests(const PodSpec& spec, const std::function<bool(const Container&)>& wanted);

}  // namespace plimsoll
