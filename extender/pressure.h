#pragma once

#include <cstdint>
#include <map>
#include <string_view>

#include "extender/attempt.h"

namespace plimsoll {

enum class Pressure : uint8_t { kNone, kWarning, kCritical };

// Where nodes stand against their thresholds: the worse of their pool's load and their own measured use.
class PressureGauge {
 public:
  explicit PressureGauge(const Attempt& attempt) : attempt_(attempt) {}

  // A node whose accelerators are partly taken is never under pressure for a pod that would take more: leaving them
  // idle would be the greater waste.
  Pressure Of(const NodeState& state);

 private:
  const Attempt& attempt_;
  std::map<std::string_view, double> pool_percent_;
};

}  // namespace plimsoll
