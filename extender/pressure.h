#pragma once

#include <cstdint>
#include <span>

#include "extender/attempt.h"

namespace plimsoll {

// Sets `pressure` on each candidate that passes: the worse of its pool's load and its own measured
// use. Thresholds must not waste accelerators, so for a pod that takes some there are two exceptions:
//   - a node whose devices are partly taken is under no pressure;
//   - nor is one whose pool is merely busy with requests, if avoiding it could break up a larger whole node.
void MarkPressure(const Attempt& attempt, std::span<Candidate> candidates);

}  // namespace plimsoll
