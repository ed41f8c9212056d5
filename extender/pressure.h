#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "extender/attempt.h"

namespace plimsoll {

enum class Pressure : uint8_t { kNone, kWarning, kCritical };

// Where each candidate that passes stands against its thresholds: the worse of its pool's load and its own measured
// use. Thresholds must not waste accelerators, so for a pod that takes some there are two exceptions:
//   - a node whose devices are partly taken is under no pressure;
//   - nor is one whose pool is merely busy with requests, if avoiding it could break up a larger whole node.
std::vector<Pressure> PressureOn(const Attempt& attempt, std::span<const Candidate> candidates);

}  // namespace plimsoll
